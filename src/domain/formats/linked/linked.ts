/** Files that name files: telling them, listing what they name, checking their rectangles, and writing new names in. */

import { type Diagnostic, error, type Outcome, type Span, warning } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse, take } from "../../base/diagnostic/refusal.ts"
import { extensionOf, joinPath, nameOf, withoutExtension } from "../../base/path/path.ts"
import { showSize } from "../../base/text/amounts.ts"
import { decodeText, decodeVerbatim, encodeUtf8 } from "../../base/text/encoding.ts"
import { spansOf } from "../../base/text/position.ts"
import type { Size } from "../image/bitmap.ts"
import { bitmapFontReader } from "./bitmap-font.ts"
import { LINKED_EXTENSIONS, type LinkedFamily } from "./families.ts"
import { ldtkReader } from "./ldtk.ts"
import type { Cut, LinkedFile, Mention, Outline, Range, Reader } from "./outline.ts"
import { sheetReader } from "./sheet.ts"
import { spineReader } from "./spine.ts"
import { tiledReader } from "./tiled.ts"

const READERS: Readonly<Record<LinkedFamily, Reader>> = {
  tiled: tiledReader,
  ldtk: ldtkReader,
  sheet: sheetReader,
  spine: spineReader,
  "bitmap-font": bitmapFontReader
}

export const MAX_LINKED_BYTES = 128 * 1024 * 1024

const isBinary = (extension: string): boolean => extension === "skel"

const fileOf = (extension: string, bytes: Uint8Array): LinkedFile => ({
  extension,
  bytes,
  text: isBinary(extension) ? "" : decodeVerbatim(bytes)
})

/** Of a file over the limit, only the start is looked at. */
export const isInFamily = (family: LinkedFamily, path: string, bytes: Uint8Array): boolean => {
  const start = bytes.length > MAX_LINKED_BYTES ? bytes.subarray(0, 65_536) : bytes
  return READERS[family].recognizes(fileOf(extensionOf(path), start), path)
}

export const familyOf = (path: string, bytes: Uint8Array): LinkedFamily | undefined =>
  (Object.keys(READERS) as LinkedFamily[]).find(
    (family) => LINKED_EXTENSIONS[family].includes(extensionOf(path)) && isInFamily(family, path, bytes)
  )

export interface Linked extends Outline, LinkedFile {
  readonly spanOf: (range: Range) => Span
}

export const readLinked = (family: LinkedFamily, extension: string, bytes: Uint8Array): Outcome<Linked> =>
  attempt((report) => {
    if (bytes.length > MAX_LINKED_BYTES) {
      const limit = `the limit for a map, a sheet or a bitmap font is ${showSize(MAX_LINKED_BYTES)}`
      refuse("source.budget", `The file is ${showSize(bytes.length)}, and ${limit}.`)
    }
    if (!isBinary(extension)) take(decodeText(bytes), report)
    const file = fileOf(extension, bytes)
    const outline = READERS[family].read(file)
    const spanAt = spansOf(file.text)
    const spanOf = ({ start, end }: Range): Span => spanAt(start, end - start)
    return { ...file, ...outline, mentions: outline.mentions.toSorted((a, b) => a.at.start - b.at.start), spanOf }
  })

export const pathOf = ({ name, path = name }: Pick<Mention, "name" | "path">): string => path

/** Its mentions and its companions. Only the first have a place. */
export const namedBy = ({ mentions, companions }: Linked, path: string): (Omit<Mention, "at"> & { at?: Range })[] => [
  ...mentions,
  ...(companions?.(withoutExtension(nameOf(path))) ?? [])
]

/** Whether the image is one of the nominal size, scaled as a whole and rounded. */
const isScaled = (image: Size, { width, height }: Size): boolean =>
  width * height > 0 && Math.abs(image.width * height - image.height * width) <= Math.max(width, height)

/** The worst of the pieces that leave the image `name`. The others mostly have the same cause. */
export const cutFaults = (
  { spanOf }: Linked,
  { pieces, nominalSize }: Cut,
  name: string,
  image: Size
): Diagnostic[] => {
  const bounds = nominalSize && isScaled(image, nominalSize) ? nominalSize : image
  const outside = pieces.flatMap((piece) => {
    const { x, y, width, height, slack = 0 } = piece
    const excess = Math.max(-x, -y, x + width - bounds.width, y + height - bounds.height)
    return width > 0 && height > 0 && excess > 0 ? { ...piece, isFatal: excess > slack } : []
  })
  const worst = outside.find(({ isFatal }) => isFatal) ?? outside.at(0)
  if (!worst) return []
  const { label, x, y, width, height, at, isFatal } = worst
  const others = outside.length > 1 ? ` So ${outside.length > 2 ? "do" : "does"} ${outside.length - 1} more.` : ""
  const message = `${label}, ${width}×${height} at ${x}, ${y}, leaves "${name}", which is ${bounds.width}×${bounds.height}.${others}`
  const hint = "Save or export the file again, so that it and the image agree."
  return [(isFatal ? error : warning)("image.bounds", message, { ...spanOf(at), hint })]
}

/**
 * How a file in `folder` spells a URL that starts there. An LDtk level's start from its project's folder, which is the
 * one above. PixiJS reads a font's page "8bit.png" as the number 8.
 */
export const spellUrl = (url: string, extension: string, folder: string): string => {
  if (extension === "ldtkl") return url.startsWith("../") ? url.slice(3) : joinPath(nameOf(folder), url)
  return extension === "fnt" && /^\d/.test(url) ? `./${url}` : url
}

/**
 * The file with a URL in place of each name that `urls` has by its path, as UTF-8 with no byte-order mark: `fetch` reads
 * no other encoding as text, and `JSON.parse` takes no mark. Emitted names need no escape in any of the syntaxes.
 */
export const withUrls = ({ bytes, text, syntax, mentions }: Linked, urls: Readonly<Record<string, string>>) => {
  if (syntax === "binary") return bytes
  let [written, end] = ["", 0]
  for (const mention of mentions.filter((one) => Object.hasOwn(urls, pathOf(one)))) {
    written += text.slice(end, mention.at.start) + urls[pathOf(mention)]
    end = mention.at.end
  }
  return encodeUtf8((written + text.slice(end)).replace(/^(<\?xml[^>]*encoding\s*=\s*["'])UTF-16\w*/i, "$1UTF-8"))
}
