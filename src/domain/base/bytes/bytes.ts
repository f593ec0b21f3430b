export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)

export const totalLength = (parts: readonly Uint8Array[]): number => parts.reduce((sum, part) => sum + part.length, 0)

export const concatBytes = (parts: readonly Uint8Array[]): Uint8Array => {
  const whole = new Uint8Array(totalLength(parts))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

export const equalBytes = (a: Uint8Array, b: Uint8Array): boolean => {
  if (a.length !== b.length) return false
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false
  return true
}

/** Whether the bytes at `offset` spell `text`, one byte a character: for magic numbers and chunk tags. */
export const hasTag = (bytes: Uint8Array, offset: number, text: string): boolean => {
  for (let at = 0; at < text.length; at++) if (bytes[offset + at] !== text.charCodeAt(at)) return false
  return true
}

/** The four-character tag at `offset`. */
export const readTag = (bytes: Uint8Array, offset: number): string =>
  String.fromCharCode(bytes[offset], bytes[offset + 1], bytes[offset + 2], bytes[offset + 3])

export const writeTag = (bytes: Uint8Array, offset: number, text: string): void => {
  for (let at = 0; at < text.length; at++) bytes[offset + at] = text.charCodeAt(at)
}

/** The bytes that spell `text`, one for each character. */
export const tagBytes = (text: string): Uint8Array => {
  const bytes = new Uint8Array(text.length)
  writeTag(bytes, 0, text)
  return bytes
}

/** Not through a wider array's `buffer`: asking a small array for that costs several times as much. */
const littleEndian = (width: number, values: readonly number[]): Uint8Array => {
  const bytes = new Uint8Array(width * values.length)
  for (let index = 0, at = 0; index < values.length; index++) {
    for (let shift = 0; shift < 8 * width; shift += 8) bytes[at++] = values[index] >> shift
  }
  return bytes
}

/** Little-endian fields in a row. */
export const uint16s = (...values: number[]): Uint8Array => littleEndian(2, values)
export const uint32s = (...values: number[]): Uint8Array => littleEndian(4, values)
export const uint64s = (...values: number[]): Uint8Array =>
  uint32s(...values.flatMap((value) => [value, Math.floor(value / 0x1_0000_0000)]))

/** For one field, which costs less to read so than a `DataView` does to make. */
export const bigEndian32 = (bytes: Uint8Array, at: number): number =>
  ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0

/** Little-endian. It is inexact above 2^53, which is far past the end of any file. */
export const getUint64 = (view: DataView, at: number): number =>
  view.getUint32(at, true) + view.getUint32(at + 4, true) * 0x1_0000_0000
