/** A picture at a whole-number zoom, so that each of its pixels is a square of one size. */
import type { Frame } from "../../../domain/operations/atlas/layout.ts"
import type { Visit } from "../collection.ts"
import { element, fill, iconButton } from "./dom.ts"

/** Below 1, the zoom is one over a whole number. */
const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 1 / 2, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64]

export const fittingZoom = ({ width, height }: Pick<Frame, "width" | "height">, across: number, down: number): number =>
  ZOOMS.findLast((zoom) => width * zoom <= across && height * zoom <= down) ?? ZOOMS[0]

export const decodePicture = (bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" }).catch(() => {
    throw new Error("This browser cannot read the picture.")
  })

const MARGIN = 48

/** `outlines` mark parts of the canvas. Gives the function that ends it. */
export const presentPicture = (
  place: HTMLElement,
  visit: Visit,
  canvas: HTMLCanvasElement,
  label: string,
  outlines: readonly Frame[] = []
): (() => void) => {
  const share = (length: number, whole: number): string => `${(100 * length) / whole}%`
  const sheet = element("div", { class: "sheet" }, Object.assign(canvas, { role: "img", ariaLabel: label }))
  for (const { x, y, width, height } of outlines) {
    const [left, top] = [share(x, canvas.width), share(y, canvas.height)]
    const style = { left, top, width: share(width, canvas.width), height: share(height, canvas.height) }
    Object.assign(sheet.appendChild(element("i")).style, style)
  }
  const help = "Picture. Plus and minus zoom, F fits it."
  const easel = element("div", { class: "easel", tabindex: "0", role: "group", "aria-label": help }, sheet)
  const readout = element("output", { "aria-label": "Zoom" })
  const { variant, picture: last } = visit
  const { width, height } = canvas
  // A sprite's zoom does not suit its atlas, but one map of a texture set suits the next.
  const kept = last && (last.variant === variant || (last.width === width && last.height === height)) ? last : undefined
  let { zoom: chosen, across = 0.5, down = 0.5 } = kept ?? {}
  const current = (): number =>
    chosen ?? fittingZoom(canvas, place.clientWidth - MARGIN, place.clientHeight - 2 * MARGIN)
  const layOut = (): void => {
    const zoom = current()
    // Whole device pixels too, where the screen has 1.25 or 1.5 of them to a CSS pixel.
    const scale = zoom < 1 ? zoom : Math.max(1, Math.floor(zoom * devicePixelRatio)) / devicePixelRatio
    Object.assign(sheet.style, { width: `${canvas.width * scale}px`, height: `${canvas.height * scale}px` })
    canvas.style.imageRendering = zoom < 1 ? "auto" : "pixelated"
    readout.value = zoom < 1 ? `1/${Math.round(1 / zoom)}` : `${zoom}×`
    easel.scrollLeft = across * easel.scrollWidth - easel.clientWidth / 2
    easel.scrollTop = down * easel.scrollHeight - easel.clientHeight / 2
  }
  const noteMiddle = (): void => {
    if (easel.clientWidth === 0) return
    across = (easel.scrollLeft + easel.clientWidth / 2) / easel.scrollWidth
    down = (easel.scrollTop + easel.clientHeight / 2) / easel.scrollHeight
  }
  easel.onscroll = noteMiddle
  const step = (by: number | undefined): void => {
    chosen = by && (ZOOMS[ZOOMS.indexOf(current()) + by] ?? current())
    layOut()
  }
  easel.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^[-+=f]$/i.test(event.key)) return
    event.preventDefault()
    step({ "+": 1, "=": 1, "-": -1 }[event.key])
  }
  const tools = element(
    "div",
    { class: "tools" },
    iconButton("minus", "Zoom out", () => step(-1)),
    readout,
    iconButton("plus", "Zoom in", () => step(1)),
    iconButton("frame", "Fit the picture (F)", () => step(undefined))
  )
  fill(place, easel, tools)
  layOut()
  const observer = new ResizeObserver(layOut)
  observer.observe(place)
  return () => {
    observer.disconnect()
    noteMiddle()
    visit.picture = { variant, width, height, zoom: chosen, across, down }
  }
}
