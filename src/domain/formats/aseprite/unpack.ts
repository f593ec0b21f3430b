/** The zlib streams that hold cels and tiles. */

import { adler32 } from "../../base/bytes/adler32.ts"
import { viewOf } from "../../base/bytes/bytes.ts"
import { inflateUpTo } from "../../base/bytes/inflate-whole.ts"
import { count, showSize } from "../../base/text/amounts.ts"
import { damaged, overBudget } from "./document.ts"

/** Over all of a file's cels and tiles. */
const MAX_UNPACKED_BYTES = 512 * 1024 * 1024

/** Gives exactly `byteLength` bytes. `what` names their owner. */
export type Unpack = (stream: Uint8Array, byteLength: number, what: string) => Uint8Array

/** For one file. Memory is taken as the data arrives, so a size that lies costs none. */
export const unpacker = (): Unpack => {
  let budget = MAX_UNPACKED_BYTES
  return (stream, byteLength, what) => {
    budget -= byteLength
    if (budget < 0) overBudget(`With ${what}, the sprite's layers declare over ${showSize(MAX_UNPACKED_BYTES)}.`)
    const { status, bytesRead, bytesWritten, bytes: data } = inflateUpTo(stream.subarray(2), byteLength)
    if (status === "corrupt" || status === "truncated") damaged(`has ${what} that cannot be decompressed`)
    if (status === "too-long" || bytesWritten < byteLength) {
      damaged(`has ${what} that does not hold the ${count(byteLength, "byte")} that its size needs`)
    }
    const checksumAt = 2 + bytesRead
    // All the pixels are there by now, so a stream that stops before its checksum is let through.
    if (checksumAt + 4 <= stream.length && viewOf(stream).getUint32(checksumAt) !== adler32(data)) {
      damaged(`has ${what} that fails its checksum`)
    }
    return data
  }
}
