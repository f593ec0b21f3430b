/** resvg. It has no fonts but those that it is given, and reads no file. */

import { initWasm, Resvg } from "@resvg/resvg-wasm"
import { type Bitmap, crop, type Size } from "../../domain/formats/image/bitmap.ts"
import { divideByAlpha } from "../../domain/formats/image/premultiplied.ts"
import type { Drawing } from "../../ports/encoder.ts"
import { loadWasm } from "./load-wasm.ts"

type Tree = InstanceType<typeof Resvg>

let started: Promise<void> | undefined

const start = (): Promise<void> => {
  started ??= initWasm(loadWasm("@resvg/resvg-wasm/index_bg.wasm") as Promise<WebAssembly.Module>).catch((cause) => {
    started = undefined
    throw cause
  })
  return started
}

/** Nothing where resvg panics. The tree is then still borrowed, and cannot be freed. */
const withTree = <A>({ text, fonts, scale }: Drawing, use: (tree: Tree) => A): A | undefined => {
  // 16 is a browser's size for a text that states none.
  const font = { fontBuffers: [...fonts], defaultFontSize: 16 }
  try {
    const tree = new Resvg(text, { font, dpi: 96, fitTo: { mode: "zoom", value: scale } })
    const result = use(tree)
    tree.free()
    return result
  } catch (cause) {
    if (cause instanceof WebAssembly.RuntimeError) return undefined
    throw cause
  }
}

const giveUp = (): never => {
  throw new Error("The drawing library fails on it. Remove what lies far outside its page, or export it as a PNG.")
}

const sizeOf = ({ width, height }: Size, scale: number): Size => ({
  width: Math.max(1, Math.round(width * scale)),
  height: Math.max(1, Math.round(height * scale))
})

export const measureSvg = async (drawing: Drawing): Promise<Size> => {
  await start()
  return withTree(drawing, (tree) => sizeOf(tree, drawing.scale)) ?? giveUp()
}

const render = (tree: Tree): Bitmap => {
  const image = tree.render()
  const { width, height, pixels } = image
  image.free()
  return { width, height, pixels }
}

/** The drawing with its styles resolved and its text as outlines. resvg escapes only the quotes in an id. */
const flatTextOf = (tree: Tree): string =>
  tree.toString().replace(/="[^"]*"/g, (value) => value.replace(/&(?!quot;)/g, "&amp;").replaceAll("<", "&lt;"))

const NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'

/** A canvas grows to this side at most, unless the sprite itself is larger. */
const LONGEST_CANVAS = 4096

/** Half of a drawing's extent, with room for the margins of its filters. */
const CANVAS_PER_EXTENT = 0.625

/**
 * This version of resvg keeps each layer, such as a group with opacity, within twice the canvas. It cuts one that
 * reaches further, and panics at one that lies wholly beyond, as the shapes do that an artist leaves beside the page.
 * So such a drawing goes into the corner of a larger canvas.
 */
const drawPremultiplied = (drawing: Drawing): Bitmap => {
  const { flat, page } =
    withTree(drawing, (tree) => ({ flat: flatTextOf(tree), page: { width: tree.width, height: tree.height } })) ??
    giveUp()
  const size = sizeOf(page, drawing.scale)
  const scaled = `<g transform="scale(${size.width / page.width} ${size.height / page.height})">`
  const content = `${scaled}${flat.replace("<svg ", '<svg overflow="visible" ')}</g>`
  const on = ({ width, height }: Size): Drawing => ({
    text: `<svg ${NAMESPACES} width="${width}" height="${height}">${content}</svg>`,
    fonts: [],
    scale: 1
  })
  const extent = withTree(on(size), (tree) => {
    const { x = 0, y = 0, width = 0, height = 0 } = tree.getBBox() ?? {}
    return {
      width: Math.max(size.width, x + width) - Math.min(0, x),
      height: Math.max(size.height, y + height) - Math.min(0, y)
    }
  })
  const canvasFor = (wanted: Size | undefined): Size => {
    const [width, height] = (["width", "height"] as const).map((side) =>
      Math.max(size[side], Math.min(LONGEST_CANVAS, Math.ceil(CANVAS_PER_EXTENT * (wanted?.[side] ?? Infinity))))
    )
    return { width, height }
  }
  const drawOn = (canvas: Size) => withTree(on(canvas), (tree) => crop(render(tree), { x: 0, y: 0, ...size }))
  const canvas = canvasFor(extent)
  const fits = canvas.width === size.width && canvas.height === size.height
  // What masks and patterns hold is not part of the extent, so the last try has the largest canvas.
  return (fits ? withTree(drawing, render) : drawOn(canvas)) ?? drawOn(canvasFor(undefined)) ?? giveUp()
}

export const drawSvg = async (drawing: Drawing): Promise<Bitmap> => {
  await start()
  const bitmap = drawPremultiplied(drawing)
  divideByAlpha(bitmap.pixels)
  return bitmap
}
