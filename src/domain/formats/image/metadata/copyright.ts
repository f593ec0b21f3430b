/** Finds the copyright notice in each kind of metadata, so that it outlives the rest. */
import { isomorphicDecode } from "@exodus/bytes/encoding-lite.js"
import { hasTag, viewOf } from "../../../base/bytes/bytes.ts"
import { decodeUtf8, encodeUtf8 } from "../../../base/text/encoding.ts"
import { unescapeXml } from "../../../base/text/xml.ts"

/** In characters. Even at four bytes each, a notice fits into one segment of a JPEG. */
const MAX_NOTICE_LENGTH = 8192

/** Older metadata names no encoding, and is UTF-8 or Latin-1. */
export const textOf = (bytes: Uint8Array): string => decodeUtf8(bytes) ?? isomorphicDecode(bytes)

/** `dc:rights`, as an attribute, as plain text, or as the first of its translations. */
export const readXmpCopyright = (xmp: Uint8Array): Uint8Array | undefined => {
  const text = textOf(xmp)
  const start = text.search(/[<\s]dc:rights[\s=>]/)
  if (start < 0) return undefined
  const rest = text.slice(start + " dc:rights".length, start + 2 * MAX_NOTICE_LENGTH)
  const found =
    text[start] === "<"
      ? /^[^<>/]*>(?:\s*<rdf:Alt[^<>]*>\s*<rdf:li[^<>]*>)?(?<notice>[^<]*)/.exec(rest)
      : /^\s*=\s*(["'])(?<notice>.*?)\1/s.exec(rest)
  return found?.groups && encodeUtf8(unescapeXml(found.groups.notice))
}

/** An XMP packet with nothing else in it. */
export const writeXmp = (copyright: Uint8Array): Uint8Array => {
  const notice = textOf(copyright).replaceAll("&", "&amp;").replaceAll("<", "&lt;")
  const rights = notice
    ? '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:rights><rdf:Alt>' +
      `<rdf:li xml:lang="x-default">${notice}</rdf:li></rdf:Alt></dc:rights></rdf:Description>`
    : ""
  return encodeUtf8(`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">${rights}</rdf:RDF>`)
}

const IPTC_MARK = 0x1c

/** Dataset 2:116, in IPTC data that is bare or is resource 0x0404 among Photoshop's. */
export const readIptcCopyright = (bytes: Uint8Array): Uint8Array | undefined => {
  let at = 0
  if (bytes[0] !== IPTC_MARK) {
    while (at < bytes.length && !hasTag(bytes, at, "8BIM\x04\x04")) at++
    // The resource's name is padded to an even length, and its size follows.
    at += 6 + ((bytes[at + 6] + 2) & ~1) + 4
  }
  while (at + 5 <= bytes.length && bytes[at] === IPTC_MARK) {
    const end = at + 5 + viewOf(bytes).getUint16(at + 3)
    if (bytes[at + 1] === 2 && bytes[at + 2] === 116) return bytes.subarray(at + 5, end)
    at = end
  }
  return undefined
}

/** A comment has no label, so only its first word can say that it is a notice. */
export const isCopyrightComment = (comment: Uint8Array): boolean =>
  /^\s*(copyright|©|\(c\))/i.test(textOf(comment.subarray(0, 4 * MAX_NOTICE_LENGTH)))

/** One notice in UTF-8, with a line for each different one that was found. It is empty where there is none. */
export const joinNotices = (notices: readonly (Uint8Array | undefined)[]): Uint8Array => {
  const lines = notices.flatMap((notice) =>
    notice ? textOf(notice.subarray(0, 4 * MAX_NOTICE_LENGTH)).split("\0") : []
  )
  const distinct = new Set(lines.map((line) => line.trim()).filter(Boolean))
  return encodeUtf8([...distinct].join("\n").slice(0, MAX_NOTICE_LENGTH).trim())
}
