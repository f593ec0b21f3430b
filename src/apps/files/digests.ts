import * as Effect from "effect/Effect"
import type { Digest } from "../../domain/deliveries/pack/file-record.ts"
import { beginStage } from "../../ports/activity.ts"
import { FileSystem, type FileSystemError } from "../../ports/file-system.ts"
import { Hasher } from "../../ports/hasher.ts"
import { BATCH_BYTES, inBatches } from "./batches.ts"

export interface SizedFile {
  readonly path: string
  readonly byteLength: number
}

/** Above this a file is hashed in pieces: a pack's ZIP may be larger than memory. */
const MAX_WHOLE_READ = 4 * BATCH_BYTES
/** Small, since dead pieces stay in memory until the collector comes, and the whole file may be read right after. */
const PIECE_BYTES = 1024 * 1024

export const digestBytes = Effect.fnUntraced(function* (contents: readonly Uint8Array[]) {
  const hashes = yield* (yield* Hasher).sha256Many(contents)
  return hashes.map((sha256, at): Digest => ({ sha256, byteLength: contents[at].length }))
})

export const sha256Of = (bytes: Uint8Array): Effect.Effect<string, never, Hasher> =>
  Effect.map(digestBytes([bytes]), ([{ sha256 }]) => sha256)

const digestInPieces = Effect.fnUntraced(function* (path: string) {
  const fs = yield* FileSystem
  const hash = yield* (yield* Hasher).begin
  for (let byteLength = 0; ; ) {
    const piece = yield* fs.readRange(path, byteLength, byteLength + PIECE_BYTES)
    if (piece.length === 0) return { sha256: hash.digest(), byteLength }
    hash.update(piece)
    byteLength += piece.length
  }
})

/** Reads and hashes files. `onRead` sees the bytes of each file that was small enough to read whole. */
export const digestFiles = Effect.fnUntraced(function* (
  files: readonly SizedFile[],
  onRead?: (digest: Digest, bytes: Uint8Array) => void
): Effect.fn.Return<Digest[], FileSystemError, FileSystem | Hasher> {
  const fs = yield* FileSystem
  const digests: Digest[] = []
  const advance = yield* beginStage("read", files.length)
  for (const batch of inBatches(files, ({ byteLength }) => byteLength)) {
    if (batch[0].byteLength > MAX_WHOLE_READ) {
      digests.push(yield* digestInPieces(batch[0].path))
      advance(1)
      continue
    }
    const contents = yield* fs.readMany(batch.map(({ path }) => path))
    const ofBatch = yield* digestBytes(contents)
    ofBatch.forEach((digest, at) => {
      digests.push(digest)
      onRead?.(digest, contents[at])
    })
    advance(batch.length)
  }
  return digests
})
