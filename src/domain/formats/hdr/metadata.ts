/** An HDR or EXR header may hold a camera's place, a command line or the path of a project. Only notices of rights stay. */
import { isomorphicDecode } from "@exodus/bytes/encoding-lite.js"
import { concatBytes, getUint64, tagBytes, viewOf } from "../../base/bytes/bytes.ts"
import { isExr } from "./exr/header.ts"

const KEPT_LINES = /^(FORMAT|PRIMARIES|EXPOSURE|PIXASPECT|COLORCORR)=|copyright/i
const KEPT_ATTRIBUTES =
  /^(channels|compression|(data|display)Window|lineOrder|pixelAspectRatio|screenWindow(Center|Width)|tiles|chromaticities|envmap|wrapmodes|type|version|chunkCount|owner)$|copyright/i

const stripRadiance = (bytes: Uint8Array): Uint8Array => {
  const kept: Uint8Array[] = []
  for (let at = 0; ; ) {
    const line = bytes.subarray(at, bytes.indexOf(10, at) + 1)
    const text = isomorphicDecode(line).trim()
    if (text === "") return concatBytes([...kept, tagBytes("\n"), bytes.subarray(at + line.length)])
    if (at === 0 || KEPT_LINES.test(text)) kept.push(line)
    at += line.length
  }
}

const stripExr = (bytes: Uint8Array): Uint8Array => {
  const view = viewOf(bytes)
  const kept = [bytes.subarray(0, 8)]
  let at = 8
  while (bytes[at] !== 0) {
    const nameEnd = bytes.indexOf(0, at)
    const lengthAt = bytes.indexOf(0, nameEnd + 1) + 1
    const end = lengthAt + 4 + view.getUint32(lengthAt, true)
    if (KEPT_ATTRIBUTES.test(isomorphicDecode(bytes.subarray(at, nameEnd)))) kept.push(bytes.subarray(at, end))
    at = end
  }
  const stripped = concatBytes([...kept, bytes.subarray(at)])
  const removed = bytes.length - stripped.length
  // The table of offsets lists every level's blocks, and ends where the first block starts.
  for (let entry = at + 1, first = bytes.length; entry + 8 <= first; entry += 8) {
    const offset = getUint64(view, entry)
    if (offset < entry + 8 || offset >= bytes.length) break
    first = Math.min(first, offset)
    viewOf(stripped).setBigUint64(entry - removed, BigInt(offset - removed), true)
  }
  return stripped
}

/** For a file that has been decoded, and so is whole. With nothing to remove, it passes through. */
export const stripHdr = (bytes: Uint8Array): Uint8Array => {
  const stripped = isExr(bytes) ? stripExr(bytes) : stripRadiance(bytes)
  return stripped.length < bytes.length ? stripped : bytes
}
