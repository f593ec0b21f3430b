/** Music taggers wrap ID3 and APE blocks around files of any format, whether or not it allows them. */
import { hasTag, viewOf } from "../bytes/bytes.ts"

const ID3V2_HEADER = 10
const ID3V1_LENGTH = 128
const APE_FOOTER = 32

/** The offset after any ID3v2 tags at `start`. It lies past the end if a tag is cut short. */
export const skipId3 = (bytes: Uint8Array, start: number): number => {
  let at = start
  while (hasTag(bytes, at, "ID3")) {
    if (at + ID3V2_HEADER > bytes.length) return at + ID3V2_HEADER
    const size = bytes.subarray(at + 6, at + ID3V2_HEADER).reduce((sum, byte) => (sum << 7) | (byte & 0x7f), 0)
    const hasFooter = (bytes[at + 5] & 0x10) !== 0
    at += ID3V2_HEADER + size + (hasFooter ? ID3V2_HEADER : 0)
  }
  return at
}

/** Where the content ends and any APE and ID3v1 tags begin. */
export const endBeforeTags = (bytes: Uint8Array): number => {
  let end = bytes.length
  // In an APE tag of just the right length, the "TAG" of "APETAGEX" sits where ID3v1's would.
  if (hasTag(bytes, end - ID3V1_LENGTH, "TAG") && !hasTag(bytes, end - ID3V1_LENGTH - 3, "APE")) end -= ID3V1_LENGTH
  if (!hasTag(bytes, end - APE_FOOTER, "APETAGEX")) return end
  const hasHeader = (bytes[end - 9] & 0x80) !== 0
  const length = viewOf(bytes).getUint32(end - 20, true) + (hasHeader ? APE_FOOTER : 0)
  return length <= end ? end - length : end
}
