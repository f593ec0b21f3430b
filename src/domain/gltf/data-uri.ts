import { encodeUtf8 } from "../text/encoding.ts"

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
const SKIP = -1
const INVALID = -2
const PERCENT = 0x25

/** Each byte's six bits, in the standard and the URL-safe alphabet. Padding and line breaks carry none. */
const SEXTETS = new Int8Array(256).fill(INVALID)
for (let at = 0; at < ALPHABET.length; at++) SEXTETS[ALPHABET.charCodeAt(at)] = at
for (const character of "= \t\r\n") SEXTETS[character.charCodeAt(0)] = SKIP
SEXTETS["-".charCodeAt(0)] = 62
SEXTETS["_".charCodeAt(0)] = 63

/** Both decoders work in place: their output is never longer than their input. */
const unescapeBytes = (bytes: Uint8Array): Uint8Array | undefined => {
  let length = bytes.indexOf(PERCENT)
  if (length < 0) return bytes
  for (let at = length; at < bytes.length; at++) {
    if (bytes[at] !== PERCENT) bytes[length++] = bytes[at]
    else {
      const digits = String.fromCharCode(bytes[++at], bytes[++at])
      if (!/^[\da-f]{2}$/i.test(digits)) return undefined
      bytes[length++] = Number.parseInt(digits, 16)
    }
  }
  return bytes.subarray(0, length)
}

const decodeBase64 = (bytes: Uint8Array): Uint8Array | undefined => {
  let length = 0
  let pending = 0
  let bits = 0
  for (let at = 0; at < bytes.length; at++) {
    const sextet = SEXTETS[bytes[at]]
    if (sextet === INVALID) return undefined
    if (sextet === SKIP) continue
    pending = (pending << 6) | sextet
    bits += 6
    if (bits >= 8) {
      bits -= 8
      bytes[length++] = pending >> bits
    }
  }
  return bytes.subarray(0, length)
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri)

/** The media type, which may be empty, and the bytes. Nothing if the URI is malformed. */
export const decodeDataUri = (uri: string): { mimeType: string; bytes: Uint8Array } | undefined => {
  const comma = uri.indexOf(",")
  if (comma < 0) return undefined
  const [mimeType, ...parameters] = uri.slice("data:".length, comma).toLowerCase().split(";")
  const payload = unescapeBytes(encodeUtf8(uri.slice(comma + 1)))
  const bytes = payload && parameters.includes("base64") ? decodeBase64(payload) : payload
  return bytes && { mimeType, bytes }
}
