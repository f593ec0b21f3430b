/** Files with an ending that Godot imports, but in a form that it does not, or does not see a change of. */

import { isomorphicDecode } from "@exodus/bytes/encoding-lite.js"
import { hasTag } from "../../base/bytes/bytes.ts"
import { type Diagnostic, error } from "../../base/diagnostic/diagnostic.ts"
import { attempt } from "../../base/diagnostic/refusal.ts"
import { decodeVerbatim, encodeUtf8 } from "../../base/text/encoding.ts"
import { holdsVorbis } from "../../formats/audio/ogg-vorbis.ts"
import { readHeader } from "../../formats/hdr/exr/header.ts"
import { UNSUPPORTED } from "./target.ts"

/** None, RLE, both kinds of ZIP, and PIZ. */
const LAST_EXR_COMPRESSION = 4

const MAX_HEADER_LETTERS = 65_536

const startOf = (bytes: Uint8Array): string => isomorphicDecode(bytes.subarray(0, MAX_HEADER_LETTERS))

const reasonFor = (extension: string, bytes: Uint8Array): readonly [message: string, hint: string] | undefined => {
  if (extension === "ogg" && hasTag(bytes, 0, "OggS") && !holdsVorbis(bytes)) {
    return ["Godot reads only Vorbis in an Ogg.", 'Give it a rule with "copy": false, so that it can be converted.']
  }
  if (extension === "fnt" && /^\W*<(\?xml|font|!--)/.test(startOf(bytes))) {
    return ["Godot reads no bitmap font in XML.", "Export it as text or as binary."]
  }
  if (extension === "exr" && (attempt(() => readHeader(bytes)).value?.compression ?? 0) > LAST_EXR_COMPRESSION) {
    return ["Godot does not read this EXR file's compression.", "Save it with ZIP or PIZ."]
  }
  if (extension === "hdr" && !/^#\?(RADIANCE|RGBE)\r?\n(.+\r?\n)*\r?\n-Y +\d+ +\+X /.test(startOf(bytes))) {
    return ["Godot reads only a Radiance picture whose rows run from the top left.", "Save it again, or exclude it."]
  }
  return undefined
}

export const fileFault = (extension: string, bytes: Uint8Array): Diagnostic[] => {
  const [message, hint] = reasonFor(extension, bytes) ?? []
  return message ? [error(UNSUPPORTED, message, { hint })] : []
}

/** A bitmap font in text, with a last line that Godot passes over. */
export const withPageHashes = (font: Uint8Array, hashes: readonly string[]): Uint8Array =>
  encodeUtf8(`${decodeVerbatim(font).trimEnd()}\nashfox hashes=${hashes.join()}\n`)
