import * as Schema from "effect/Schema"
import { error, type Outcome, outcome } from "../../../base/diagnostic/diagnostic.ts"
import { optional, required } from "../../../base/json/public-shape.ts"
import type { Rectangle, Size } from "../../../formats/image/bitmap.ts"
import { partInImage, sizeInImage } from "../../../formats/image/resolution.ts"
import {
  type SheetFrame,
  type SheetTag,
  type Slice,
  sheetFactsOf,
  TAG_DIRECTIONS
} from "../../../formats/image/sprite-sheet.ts"
import type { Frame } from "../../../operations/atlas/layout.ts"
import { spriteForGodot } from "../../godot/entries.ts"
import type { Asset, SpriteAsset } from "../manifest.ts"
import type { FileBytes, SpriteProduct } from "../product.ts"
import { type Claim, Count, defineKind, type Evidence, Positive, SCALE_RANGE, Seconds, sizeClaims } from "./kind.ts"

const RECTANGLE = { x: Schema.Int, y: Schema.Int, width: Schema.Natural, height: Schema.Natural }
const FRAME = { x: Schema.Natural, y: Schema.Natural, width: Count, height: Count }

const Tag = Schema.Struct({
  name: Schema.String,
  from: Schema.Natural,
  to: Schema.Natural,
  direction: Schema.Literals(TAG_DIRECTIONS),
  repeat: Schema.optionalKey(Count)
})

const SliceKey = Schema.Struct({
  frame: Schema.Natural,
  ...RECTANGLE,
  center: Schema.optionalKey(Schema.Struct(RECTANGLE)),
  pivot: Schema.optionalKey(Schema.Struct({ x: Schema.Int, y: Schema.Int }))
})

const Length = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))

const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height

const sheetFaults = ({ atlas, frames, tags = [], ...sprite }: SpriteAsset): string[] => [
  ...(frames && atlas !== undefined ? ["It is a sheet, and so cannot be packed."] : []),
  ...(frames?.some((frame) => !sameSize(frame, sizeInImage(sprite)))
    ? ["Its frames are not all of its own size."]
    : []),
  ...tags
    .filter(({ from, to }) => from > to || to >= (frames?.length ?? 1))
    .map(({ name }) => `Its tag "${name}" names frames that it lacks.`)
]

const packedFaults = (sprite: SpriteAsset, find: (id: string) => Asset | undefined): string[] => {
  const { atlas, frame } = sprite
  if (atlas === undefined && frame === undefined) return sprite.trim ? ["It is trimmed, but not packed."] : []
  if (atlas === undefined || frame === undefined) return ['It needs both "atlas" and "frame", or neither.']
  const page = find(atlas)
  if (page?.kind !== "atlas") return [`Its page "${atlas}" is not an atlas of this pack.`]
  const [whole, part] = [sizeInImage(sprite), partInImage(sprite)]
  const checks: (readonly [holds: boolean, fault: string])[] = [
    [sprite.files.length === 0, "It is packed, and so can have no files of its own."],
    [sprite.image === page.image, `Its image is not that of its page "${atlas}".`],
    [sameSize(frame, part), `Its frame is not of its ${sprite.trim ? "trimmed" : "own"} size.`],
    [part.x + part.width <= whole.width && part.y + part.height <= whole.height, "Its trimmed part leaves it."],
    [frame.x + frame.width <= page.width && frame.y + frame.height <= page.height, "Its frame leaves the page."]
  ]
  return checks.flatMap(([holds, fault]) => (holds ? [] : [fault]))
}

/** A sheet's own size is one frame's, so all that it says of its image is that the frames lie in it. */
const frameFaults = (id: string, frames: readonly Frame[], bytes: Uint8Array, evidence: Evidence): Outcome<Claim[]> => {
  const { value: image, diagnostics } = evidence.image(bytes)
  if (!image) return { value: undefined, diagnostics }
  const outside = frames.findIndex(({ x, y, width, height }) => x + width > image.width || y + height > image.height)
  const message = `Frame ${outside} of "${id}" leaves its image of ${image.width}×${image.height}.`
  return outcome<Claim[]>([], outside < 0 ? [] : [error("output.integrity", message)])
}

export const SPRITE_KEYS = {
  image: required(Schema.String),
  /** The source's, also where the image is scaled or trimmed. Slices are in these pixels too. */
  width: required(Count),
  height: required(Count),
  /** For a scaled sprite: how many pixels of `image` stand for one of its own. Each side is rounded, to at least 1. */
  resolution: optional(Positive),
  /** For a trimmed sprite: the part of it that `frame` holds, in its own pixels from the top left. */
  trim: optional<Rectangle>(Schema.Struct({ x: Length, y: Length, width: Positive, height: Positive })),
  pixelsPerUnit: required(Positive),
  filter: required(Schema.Literals(["nearest", "linear"])),
  /** For a packed sprite: the id of its page. `image` is then that page's, and `files` is empty. */
  atlas: optional(Schema.NonEmptyString),
  /** With `atlas`: where on the page it lies, in pixels from the top left. */
  frame: optional<Frame>(Schema.Struct(FRAME)),
  frames: optional<readonly SheetFrame[]>(Schema.NonEmptyArray(Schema.Struct({ ...FRAME, durationSeconds: Seconds }))),
  tags: optional<readonly SheetTag[]>(Schema.Array(Tag)),
  slices: optional<readonly Slice[]>(Schema.Array(Schema.Struct({ name: Schema.String, keys: Schema.Array(SliceKey) })))
}

export const spriteKind = defineKind<SpriteProduct, SpriteAsset>()({
  name: "sprite",
  plural: "sprites",
  settings: {
    pixelsPerUnit: { type: "number", default: 16, range: SCALE_RANGE, help: "How many sprite pixels make a game unit" },
    spriteFilter: { type: ["nearest", "linear"], default: "nearest", help: "How the game should scale sprites" }
  },
  files: (product) => (product.packed ? [] : [product]),
  entry: ({ id, files }, product, [image], { pixelsPerUnit, spriteFilter: filter }) => {
    const { kind, width, height, packed, resolution, trim } = product
    const reduction = { ...(resolution && { resolution }), ...(trim && { trim }) }
    return {
      files,
      filter,
      height,
      id,
      image,
      kind,
      pixelsPerUnit,
      width,
      ...sheetFactsOf(product),
      ...packed,
      ...reduction
    }
  },
  keys: SPRITE_KEYS,
  forGodot: spriteForGodot,
  faults: (asset, find) => {
    const ofSheet = sheetFaults(asset)
    return ofSheet.length > 0 ? ofSheet : packedFaults(asset, find)
  },
  claims: (asset, _path, bytes, evidence) =>
    asset.frames
      ? frameFaults(asset.id, asset.frames, bytes, evidence)
      : sizeClaims(sizeInImage(asset), bytes, evidence),
  asExport: (product) => ({
    folder: "sprites",
    metadata: { width: product.width, height: product.height, ...sheetFactsOf(product) }
  }),
  // A sheet's size is one frame's, and its frames fill its image.
  remeasure: (given: SpriteProduct<FileBytes>, measured: SpriteProduct<FileBytes>) => {
    const { frames } = given
    if (!frames) return { ...given, ...measured }
    const right = frames.reduce((most, { x, width }) => Math.max(most, x + width), 0)
    const bottom = frames.reduce((most, { y, height }) => Math.max(most, y + height), 0)
    const fits = right === measured.width && bottom === measured.height
    if (fits) return { ...given, file: measured.file, width: frames[0].width, height: frames[0].height }
    throw new RangeError(
      `The sheet's frames fill ${right}×${bottom}, but its image is ${measured.width}×${measured.height}.`
    )
  }
})
