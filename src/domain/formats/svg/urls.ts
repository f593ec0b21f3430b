/** The places where an SVG names something outside itself, or holds it as a `data:` URL. */

import { withoutDiskFolders } from "../../base/path/path.ts"
import { unescapeXml } from "../../base/text/xml.ts"
import { quietly } from "../../base/thrown.ts"
import { editAttributes, piecesOf } from "../image/metadata/xml-pieces.ts"
import { familiesIn, isFontFace, rulesIn, valueIn, withoutComments, withoutShorthands } from "./css.ts"
import { localName } from "./document.ts"

export interface Mention {
  readonly url: string
  /** Only an image or a font can be embedded. `other` is a part of another drawing, or a style sheet. */
  readonly role: "image" | "font" | "other"
  /** Of a font: the name that its `@font-face` gives it. */
  readonly family?: string
  /** Of the tag or the style that holds it. */
  readonly offset: number
}

const IMAGE_ELEMENTS = ["image", "feImage"]
const REFERRING_ELEMENTS = ["use", "tref", "textPath", "pattern", "linearGradient", "radialGradient", "filter"]

const CSS_URL = /url\(([^()]*)\)|@import\s*("[^"]*"|'[^']*')/gi

/** A face lists one font in several formats, and the first that we read stands for it. */
const FONT_URL = /^data:(?![^,]*(?:fontobject|svg))|\.(ttf|otf|woff2?)([?#]|$)/i

type Change = (mention: Mention) => string | undefined

const inCss = (css: string, offset: number, change: Change): string => {
  if (!/url\(|@import/i.test(css)) return css
  const plain = withoutComments(css)
  const faces = rulesIn(plain).filter(isFontFace)
  let [face, lastTaken] = [0, -1]
  return css.replace(CSS_URL, (whole, bare: string | undefined, imported: string, at: number) => {
    const url = unescapeXml(bare ?? imported)
      .trim()
      .replace(/^["']|["']$/g, "")
    if (plain[at] === " " || url === "" || url.startsWith("#")) return whole
    while (face < faces.length && faces[face].offset + faces[face].body.length <= at) face++
    const isInFace = face < faces.length && faces[face].offset <= at
    if (isInFace && (face === lastTaken || !FONT_URL.test(url))) return whole
    if (isInFace) lastTaken = face
    const [family] = isInFace ? familiesIn(valueIn(unescapeXml(faces[face].body), "font-family") ?? "") : []
    const changed = change({ url, role: isInFace ? "font" : "other", family, offset: offset + at })
    return changed === undefined ? whole : `url(${changed})`
  })
}

/** The text with each tag's attributes and each style sheet changed. */
const editSvg = (
  text: string,
  attribute: (element: string, name: string, value: string, offset: number) => string,
  sheet: (css: string, offset: number) => string
): string => {
  const parts: string[] = []
  let [offset, isInStyle] = [0, false]
  for (const { kind, name, text: piece } of piecesOf(text)) {
    if (name) isInStyle = kind === "open" && localName(name) === "style"
    if (kind === "open" || kind === "empty")
      parts.push(editAttributes(piece, (key, value) => attribute(localName(name), key, value, offset)))
    else parts.push(kind === "text" && isInStyle ? sheet(piece, offset) : piece)
    offset += piece.length
  }
  return parts.join("")
}

/** Those that may name a paint, a mask or the like in another file. */
const STYLING = /^(style|fill|stroke|filter|mask|clip-path|marker(-\w+)?)$/

/** `change` gives the `data:` URL to put in a mention's place, or nothing to leave it. */
export const withUrls = (text: string, change: Change): string =>
  editSvg(
    text,
    (element, name, value, offset) => {
      if (STYLING.test(name)) return inCss(value, offset, (mention) => change({ ...mention, offset }))
      const role = IMAGE_ELEMENTS.includes(element) ? "image" : REFERRING_ELEMENTS.includes(element) && "other"
      const url = role && localName(name) === "href" ? unescapeXml(value).trim() : ""
      return (role && url !== "" && !url.startsWith("#") && change({ url, role, offset })) || value
    },
    (css, offset) => inCss(css, offset, change)
  )

export const mentionsIn = (text: string): Mention[] => {
  const mentions: Mention[] = []
  withUrls(text, (mention) => void mentions.push(mention))
  return mentions
}

export const withLonghands = (text: string): string =>
  editSvg(text, (_, name, value) => (name === "style" ? withoutShorthands(value) : value), withoutShorthands)

/** The file that a URL names, from the drawing's folder. A path on the artist's disk means the file of that name there. */
export const fileOf = (url: string): string | undefined => {
  if (/^(?!file:)[a-z][a-z\d+.-]+:|^\/\//i.test(url)) return undefined
  const [path] = url.split(/[?#]/, 1)
  return withoutDiskFolders(quietly(() => decodeURIComponent(path)) ?? path) || undefined
}
