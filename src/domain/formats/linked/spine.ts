/** Spine's atlases, which libGDX has too, and its skeletons. */

import { fieldsOf } from "../../base/json/fields.ts"
import { isJsonWith, parseJsonObject } from "./json.ts"
import {
  linesOf,
  type Mention,
  namesFile,
  type Outline,
  type Piece,
  type Range,
  type Reader,
  rectangleOf
} from "./outline.ts"
import { binaryVersionOf } from "./spine-version.ts"

/** A page or a region: a line with its name, and then lines of `key: values`. */
interface Block {
  readonly name: string
  readonly at: Range
  readonly fields: Map<string, string[]>
}

/** Each page, followed by its regions. An empty line ends a page. */
const pagesOf = (text: string): Block[][] => {
  const pages: Block[][] = []
  let page: Block[] | undefined
  for (const { line, ...at } of linesOf(text)) {
    const colon = line.indexOf(":")
    if (line === "") page = undefined
    else if (colon >= 0 && page) page.at(-1)?.fields.set(line.slice(0, colon).trim(), line.slice(colon + 1).split(","))
    // Fields may also stand before the first page.
    else if (colon < 0 || pages.length > 0) {
      if (!page) {
        page = []
        pages.push(page)
      }
      page.push({ name: line, at, fields: new Map() })
    }
  }
  return pages
}

/** Spine 4 writes `bounds`, and Spine 3 `xy` and `size`. A turned region states the size that it has when upright. */
const pieceOf = ({ name, at, fields }: Block): Piece => {
  const [x, y, width, height] = fields.get("bounds") ?? [...(fields.get("xy") ?? [0, 0]), ...(fields.get("size") ?? [])]
  const isTurned = ["true", "90", "270"].includes(fields.get("rotate")?.[0].trim() ?? "")
  const rectangle = isTurned ? rectangleOf(x, y, height, width) : rectangleOf(x, y, width, height)
  return { label: `The region "${name}"`, ...rectangle, at }
}

const mentionsOfPage = ([{ name, at, fields }, ...regions]: readonly Block[]): Mention[] => {
  const [width, height] = fields.get("size") ?? []
  const cut = { pieces: regions.map(pieceOf), nominalSize: rectangleOf(0, 0, width, height) }
  return namesFile(name) ? [{ name, at, cut }] : []
}

const isAtlas = (text: string): boolean => {
  const [page] = pagesOf(text.slice(0, 4096)).at(0) ?? []
  return (
    page !== undefined && /\.\w+$/.test(page.name) && ["size", "filter", "format"].some((key) => page.fields.has(key))
  )
}

/** A skeleton does not name its atlas. Spine's own exports share one between `hero-pro` and `hero-ess`. */
const companions: Outline["companions"] = (stem) => {
  const shared = stem.replace(/-(pro|ess)$/, "")
  return [...new Set([stem, shared, `${shared}-pma`])].map((name) => ({ name: `${name}.atlas` }))
}

export const spineReader: Reader = {
  recognizes: (file) => {
    if (file.extension === "skel") return binaryVersionOf(file.bytes) !== undefined
    if (file.extension === "atlas") return isAtlas(file.text)
    return isJsonWith(
      file,
      [/"skeleton"\s*:\s*\{/, /"spine"\s*:\s*"/],
      ({ skeleton, bones }) => typeof fieldsOf(skeleton).spine === "string" && Array.isArray(bones)
    )
  },
  read: (file) => {
    if (file.extension === "atlas")
      return { format: "spine-atlas", syntax: "text", mentions: pagesOf(file.text).flatMap(mentionsOfPage) }
    const syntax = file.extension === "skel" ? "binary" : "json"
    if (syntax === "json") parseJsonObject(file)
    return { format: "spine-skeleton", syntax, mentions: [], companions }
  }
}
