import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { joinPath, parentOf } from "../../domain/path/path.ts"
import { FileSystem, FileSystemError } from "../../ports/file-system.ts"

/** Writes beside the real path `to`, then renames, so a reader sees the old file or the new and never a part. */
export const replaceFile = Effect.fnUntraced(function* (
  to: string,
  bytes: Uint8Array
): Effect.fn.Return<void, FileSystemError, FileSystem> {
  const fs = yield* FileSystem
  const partial = `.ashfox-${yield* Random.nextIntBetween(0, 2 ** 32)}.partial`
  const from = joinPath(parentOf(to), partial)
  yield* fs.writeTree(parentOf(to), [{ path: partial, bytes }]).pipe(
    Effect.andThen(fs.renameMany([{ from, to }])),
    Effect.onError(() => Effect.ignore(fs.removeMany([from]))),
    // The name that the person knows.
    Effect.mapError(
      ({ reason, message }) => new FileSystemError({ reason, path: to, message: message.replace(from, () => to) })
    )
  )
})
