/** An SVG as a sprite. The drawing library passes over what it cannot read, so all of that is decoded or refused first. */

import * as Effect from "effect/Effect"
import type { Diagnostic, Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import { type Report, refuse, take } from "../../../domain/base/diagnostic/refusal.ts"
import { encodeUtf8 } from "../../../domain/base/text/encoding.ts"
import { spansOf } from "../../../domain/base/text/position.ts"
import type { FileBytes, SpriteProduct } from "../../../domain/deliveries/pack/product.ts"
import { coverageOf } from "../../../domain/formats/font/cmap.ts"
import { describeFont } from "../../../domain/formats/font/describe.ts"
import { nameTableOf } from "../../../domain/formats/font/names.ts"
import { writeSfnt } from "../../../domain/formats/font/tables.ts"
import { decodeDataUri, encodeDataUri } from "../../../domain/formats/gltf/data-uri.ts"
import { crop } from "../../../domain/formats/image/bitmap.ts"
import { sniffImage } from "../../../domain/formats/image/inspect.ts"
import { encodePng } from "../../../domain/formats/image/png-encode.ts"
import { checkSize } from "../../../domain/formats/raster/checks.ts"
import { decodeRaster, sniffRaster } from "../../../domain/formats/raster/raster.ts"
import { parseSvg, readSvg, withNamespace } from "../../../domain/formats/svg/document.ts"
import { checkRepeats, checkText } from "../../../domain/formats/svg/drawable.ts"
import { type Mention, mentionsIn, withLonghands, withUrls } from "../../../domain/formats/svg/urls.ts"
import { Encoder } from "../../../ports/encoder.ts"
import { bitmapOf } from "./decode.ts"
import { unpackFont } from "./font.ts"
import { attemptSteps, type Steps } from "./steps.ts"

/** Runs steps on a file that the drawing holds. What they find is told at its place in the drawing. */
const within = <A>(
  { url, role }: Mention,
  span: Span,
  report: Report,
  steps: (bytes: Uint8Array, report: Report) => Steps<A>
) =>
  Effect.map(
    attemptSteps((inner) =>
      steps(decodeDataUri(url)?.bytes ?? refuse("svg.invalid", "Its data: URL is malformed."), inner)
    ),
    ({ value, diagnostics }) => {
      const placed = diagnostics.map(
        (one): Diagnostic => ({ ...one, ...span, message: `In this ${role}: ${one.message}` })
      )
      return take({ value, diagnostics: placed }, report)
    }
  )

/** The library draws no image and no text in a drawing that another holds. */
const innerDrawing = (bytes: Uint8Array, report: Report): string => {
  const svg = readSvg(bytes)
  if (mentionsIn(svg.text).length > 0)
    refuse("svg.reference", "It holds images or fonts of its own.", { hint: "Copy its content into this file." })
  checkRepeats(svg)
  checkText(svg, [], report)
  return encodeDataUri("image/svg+xml", encodeUtf8(withNamespace(svg)))
}

/** The library knows no WebP, BMP, orientation or colour profile, so it gets a plain PNG. */
const plainImage = Effect.fnUntraced(function* (bytes: Uint8Array, report: Report) {
  if (sniffImage(bytes)) return encodeDataUri("image/png", encodePng(take(yield* bitmapOf(bytes), report)))
  const format = sniffRaster(bytes)
  if (!format) return innerDrawing(bytes, report)
  const { bitmap, width, height } = take(decodeRaster(bytes, format), report)
  return encodeDataUri("image/png", encodePng(crop(bitmap, { x: 0, y: 0, width, height })))
})

/** The library finds a font by the name inside it, and the drawing by the one that `@font-face` gives it. */
const namedFont = Effect.fnUntraced(function* (bytes: Uint8Array, family: string) {
  const tables = yield* unpackFont(bytes)
  describeFont(tables, family, () => {})
  return { family, has: coverageOf(tables), sfnt: writeSfnt(new Map(tables).set("name", nameTableOf(family))) }
})

/** Every file that `text` names has been built into it. */
export const drawSvg: (text: string, scale: number, report: Report) => Steps<SpriteProduct<FileBytes>> =
  Effect.fnUntraced(function* (given, scale, report) {
    const text = withLonghands(withNamespace(parseSvg(given)))
    const svg = parseSvg(text)
    checkRepeats(svg)
    const spanAt = spansOf(text)
    const images = new Map<string, string>()
    const faces = []
    for (const mention of mentionsIn(text)) {
      const { url, role, offset, family = "" } = mention
      if (role === "font")
        faces.push(yield* within(mention, spanAt(offset), report, (bytes) => namedFont(bytes, family)))
      else if (role === "image" && !images.has(url))
        images.set(url, yield* within(mention, spanAt(offset), report, plainImage))
    }
    checkText(svg, faces, report)

    const drawing = { text: withUrls(text, ({ url }) => images.get(url)), fonts: faces.map(({ sfnt }) => sfnt), scale }
    const encoder = yield* Encoder
    checkSize("The sprite", yield* encoder.measureSvg(drawing), 'Give the SVG a smaller size, or a smaller "svgScale".')
    const bitmap = yield* encoder.drawSvg(drawing)
    const { width, height } = bitmap
    return { kind: "sprite", file: { extension: "png", bytes: encodePng(bitmap) }, width, height }
  })
