/** Inflating into one array, for streams that are needed whole. */
import { concatBytes } from "./bytes.ts"
import { type Inflated, inflate } from "./inflate.ts"

type Whole = Inflated & { readonly bytes: Uint8Array }

/** Memory is taken as the data arrives, so a generous `limit` costs none. */
export const inflateUpTo = (raw: Uint8Array, limit: number): Whole => {
  const pieces: Uint8Array[] = []
  const inflated = inflate(raw, limit, (piece) => void pieces.push(piece.slice()))
  return { ...inflated, bytes: concatBytes(pieces) }
}

/** For a `length` that has been checked against a limit, since it is allocated at once. */
export const inflateSized = (raw: Uint8Array, length: number): Whole => {
  const bytes = new Uint8Array(length)
  return { ...inflate(raw, length, (piece, offset) => bytes.set(piece, offset)), bytes }
}

/** What a zlib stream holds, unless it is damaged or longer than `limit`. Its checksum is not read. */
export const inflateZlib = (stream: Uint8Array, limit: number): Uint8Array | undefined => {
  const { status, bytes } = inflateUpTo(stream.subarray(2), limit)
  return status === "complete" ? bytes : undefined
}
