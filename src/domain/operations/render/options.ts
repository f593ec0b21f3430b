/** What a person may ask of a capture. The checks run inside `attempt`. */
import { refuse } from "../../base/diagnostic/refusal.ts"
import type { Size } from "../../formats/image/bitmap.ts"
import type { LengthUnit } from "../pose/unit.ts"
import { parseColor, type Rgba } from "./color.ts"

/** The azimuth from which a model that faces this way is seen from the front. */
const FORWARD = { north: 180, east: 90, south: 0, west: 270 } as const
export type Forward = keyof typeof FORWARD

export interface CaptureOptions extends Partial<Size> {
  /**
   * `perspective`, the default; `front`, `back`, `left`, `right`, `top` or `bottom`; or the name or index of one of the
   * model's own cameras.
   */
  readonly camera?: string | number
  /** Degrees around the model from its front, towards its left side. 35 for `perspective`. */
  readonly azimuth?: number
  /** Degrees above the horizon. 22 for `perspective`. */
  readonly elevation?: number
  /** At 1, the default, the model just fits. */
  readonly zoom?: number
  /** The name or index of a node to frame, with all below it, in place of the whole model. */
  readonly node?: string | number
  /** A name or an index. Without it or `time`, the model is at rest. */
  readonly clip?: string | number
  /** Seconds into the clip. */
  readonly time?: number
  /** Which way the model faces: north is −Z, and south, the default, is +Z as in glTF. */
  readonly forward?: Forward
  /** `transparent`, or a colour. `#566175` by default. */
  readonly background?: string
  /** By default there is one where the background is opaque and the camera is the `perspective` preset. */
  readonly shadow?: boolean
  /** A name or an index from `KHR_materials_variants`. */
  readonly variant?: string | number
  /** With one, an orthographic view on an opaque background has a ground line, and a scale in this unit. */
  readonly unit?: LengthUnit
}

export const MAX_SIDE = 4096
export const DEFAULT_SIZE: Size = { width: 640, height: 360 }

/** Slate blue: black, white and the greys of iron and stone all stand out against it. */
const DEFAULT_BACKGROUND = "#566175"

export const checkNumber = (name: string, value: number, least: number, most: number): number =>
  value >= least && value <= most
    ? value
    : refuse("capture.option", `The ${name} must be from ${least} to ${most}, not ${value}.`)

export const checkWhole = (name: string, value: number, least: number, most: number): number =>
  Number.isInteger(value) && value >= least && value <= most
    ? value
    : refuse("capture.option", `The ${name} must be a whole number from ${least} to ${most}, not ${value}.`)

export const checkSize = ({ width, height }: Partial<Size>, fallback: Size): Size => ({
  width: checkWhole("width", width ?? fallback.width, 1, MAX_SIDE),
  height: checkWhole("height", height ?? fallback.height, 1, MAX_SIDE)
})

export const checkBackground = (text = DEFAULT_BACKGROUND): Rgba =>
  parseColor(text) ??
  refuse("capture.option", `The background "${text}" is not a colour.`, {
    hint: 'Write "transparent", "white", "black", "grey", or hex digits such as "#20242c".'
  })

export const checkForward = (forward: Forward = "south"): number =>
  Object.hasOwn(FORWARD, forward)
    ? FORWARD[forward]
    : refuse("capture.option", `A model faces north, east, south or west, not "${forward}".`)
