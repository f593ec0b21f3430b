import { decompress } from "fzstd"

/** What a frame's header says that it holds, if it says (RFC 8878, 3.1.1.1). Tiled's always does. */
const statedLengthOf = (frame: Uint8Array): number | undefined => {
  const flags = frame[4]
  const isSingleSegment = (flags >> 5) & 1
  const start = 6 - isSingleSegment + [0, 1, 2, 4][flags & 3]
  const width = [isSingleSegment, 2, 4, 8][flags >> 6]
  if (width === 0) return undefined
  return frame.subarray(start, start + width).reduceRight((sum, byte) => sum * 256 + byte, 0) + (width === 2 ? 256 : 0)
}

/**
 * Nothing for a frame of another length, and it throws for a broken one. Given a buffer, fzstd allocates nothing by
 * what the frame claims, but neither does it tell how much it wrote.
 */
export const decompressZstandard = (frame: Uint8Array, byteLength: number): Uint8Array | undefined =>
  (statedLengthOf(frame) ?? byteLength) === byteLength ? decompress(frame, new Uint8Array(byteLength)) : undefined
