/** Decides what becomes of one texture, and makes its pixels. README.md in this folder has the rules as tables. */
import { type Diagnostic, warning } from "../../base/diagnostic/diagnostic.ts"
import type { Bitmap, Size } from "../../formats/image/bitmap.ts"
import type { ImageFormat } from "../../formats/image/inspect.ts"
import { cutOutLevels, resampleCutOut } from "./cut-out.ts"
import { type ImageEncoding, MAX_WEBP_SIDE, type WebpEncoding } from "./encoding.ts"
import { hasUnitNormals } from "./normal-error.ts"
import { hasUnrelatedNeighbours, isGridOfSwatches, isSmall, isStrip, isTooFineToScale } from "./palette.ts"
import { flatness, hasAtMostColors, isGrey, isOpaque, renormalize, withoutAlpha } from "./pixels.ts"
import type { TextureUse } from "./use.ts"

export interface TextureRequest {
  readonly use: TextureUse
  /** The longest side allowed. */
  readonly maxSize?: number
  /** Without one, the source's. */
  readonly format?: "webp" | "ktx2"
  /** From 1 to 100. Without one, it goes by the texture's use. */
  readonly quality?: number | "lossless"
}

/** `source` is the file as it came. */
export type Candidate = ImageEncoding | { readonly format: "png" } | "source"

export interface PreparedTexture {
  readonly bitmap: Bitmap
  /** The smallest of these files ships; the earlier wins a tie. */
  readonly candidates: readonly Candidate[]
  /** For a normal map: takes the last candidate's place, if its file `keepsNormals`. */
  readonly trial?: WebpEncoding
  readonly warnings: readonly Diagnostic[]
}

/** The most that Basis Universal's WASM takes, which rules out 4096×4096. */
const MAX_KTX2_TEXELS = 12 * 1024 * 1024

/** From this quality up, a map keeps its near-lossless default, since lossy WebP mixes its channels at any quality. */
const NEAR_LOSSLESS_FROM = 90

/** On SheenChair's fabric, this is 1.4° off on average, in two thirds of near-lossless's bytes and a sixth of its time. */
const LOSSY_NORMALS: WebpEncoding = { format: "webp", quality: 90, texture: "color" }

/** Neither of KTX2's codecs keeps clear texels clear, nor opaque ones opaque, to within this. */
const KTX2_ALPHA_ERROR = 32

/** Whether the codec's error would carry texels across the cutoff, however far from it their alpha is moved. */
const leavesNoMargin = (cutoff: number): boolean => cutoff < KTX2_ALPHA_ERROR || cutoff > 256 - KTX2_ALPHA_ERROR

/**
 * Pixel art and palettes, where one texel may colour a whole face and any error shows. A palette of gradients has many
 * colours but is flat: 15/16 with swatches 16 pixels wide, above 0.99 in Kenney's and KayKit's models.
 */
const needsExactTexels = (bitmap: Bitmap, format: ImageFormat, { content, nearest, palette }: TextureUse): boolean => {
  const { width, height } = bitmap
  if (nearest || palette || Math.min(width, height) < 16) return true
  if (format === "jpeg" || content === "normal") return false
  const small = isSmall(bitmap)
  if (small && (isStrip(bitmap) || width * height <= 32 * 32)) return true
  if (content === "data") return hasAtMostColors(bitmap, 32)
  if (small && hasUnrelatedNeighbours(bitmap)) return true
  return (
    hasAtMostColors(bitmap, small && !isGrey(bitmap) ? 256 : 32) ||
    flatness(bitmap) >= (small ? 0.85 : 0.93) ||
    (small && isGridOfSwatches(bitmap))
  )
}

const fitted = ({ width, height }: Size, maxSize: number): Size => {
  const scale = Math.min(1, maxSize / Math.max(width, height))
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) }
}

/** An exact texture under a cap. */
export const scaleExact = (source: Bitmap, maxSize: number, use: TextureUse): Bitmap =>
  resampleCutOut(source, fitted(source, maxSize), use, use.nearest ? "point" : "box")

/** Every GPU takes a texture with sides of this length. */
const SAFE_SIDE = 4096

/**
 * Scaling by less than half saves little memory, and may cost many bytes: it mixes flat colours into new ones, and
 * stores a JPEG's flaws as detail. Then the texture is better left at its size.
 */
export const isScalingWasteful = (source: Size, scaled: Size, sourceBytes: number, scaledBytes: number): boolean => {
  const [before, after] = [source, scaled].map(({ width, height }) => Math.max(width, height))
  return after < before && before < 2 * after && before <= SAFE_SIDE && scaledBytes > 1.25 * sourceBytes + 1024
}

/** glTF asks for multiples of 4, and some WebGL drivers ask that of each mip level, which takes a power of two. */
const nearestPowerOfTwo = (side: number, maxSize: number): number => {
  let power = 4
  while (side * side > 2 * power * power && 2 * power <= maxSize) power *= 2
  return power
}

const ktx2Size = ({ width, height }: Size, maxSize: number, warnings: Diagnostic[]): Size => {
  const wanted = { width: nearestPowerOfTwo(width, maxSize), height: nearestPowerOfTwo(height, maxSize) }
  let size = wanted
  while (size.width * size.height > MAX_KTX2_TEXELS) size = { width: size.width / 2, height: size.height / 2 }
  if (size !== wanted) {
    const message = `A ${width}×${height} texture becomes ${size.width}×${size.height}, since the KTX2 encoder takes at most 12,582,912 pixels.`
    warnings.push(warning("texture.reduced", message, { hint: "To keep its size, use WebP textures." }))
  }
  return size
}

const webpFor = (bitmap: Bitmap, { content }: TextureUse, exact: boolean, quality?: number): WebpEncoding => {
  if (exact) return { format: "webp", quality: "lossless" }
  const texture = isGrey(bitmap) ? "grey" : "color"
  if (content === "color") return { format: "webp", quality: quality ?? 85, texture }
  // Grey has no chroma to lose.
  if (texture === "grey") return { format: "webp", quality: quality ?? 92, texture }
  if (quality && quality < NEAR_LOSSLESS_FROM) return { format: "webp", quality, texture }
  // libwebp rounds alpha too, and clears the channels beneath an alpha of 0, unless it is wholly lossless.
  return { format: "webp", quality: isOpaque(bitmap) ? "near-lossless" : "lossless" }
}

export const prepareTexture = (
  source: Bitmap,
  sourceFormat: ImageFormat,
  { use, maxSize = Infinity, format, quality: given }: TextureRequest
): PreparedTexture => {
  const { content } = use
  const hardEdged = needsExactTexels(source, sourceFormat, use)
  const exact = hardEdged || content === "unknown" || given === "lossless"
  const quality = given === "lossless" ? undefined : given
  const toKtx2 = format === "ktx2" && !exact && !(use.cutoffs?.some(leavesNoMargin) && !isOpaque(source))
  const warnings: Diagnostic[] = []
  const capped = fitted(source, maxSize)
  const keepsSize =
    hardEdged && Math.max(source.width, source.height) > maxSize && isTooFineToScale(source, capped, use)
  const size = toKtx2 ? ktx2Size(capped, maxSize, warnings) : keepsSize ? source : capped
  const resized = size.width !== source.width || size.height !== source.height

  let bitmap = source
  if (resized) bitmap = hardEdged ? scaleExact(source, maxSize, use) : resampleCutOut(source, size, use, "cubic")
  if (use.alpha === "unused" && !exact) bitmap = withoutAlpha(bitmap)
  if (content === "normal" && (resized || !(exact || hasUnitNormals(bitmap)))) bitmap = renormalize(bitmap)

  if (toKtx2) {
    // ETC1S gives the pixels of a block one hue, which mixes up channels that have nothing to do with each other.
    const mixesUp = content !== "color" || (use.alpha === "data" && !isOpaque(bitmap))
    const cutoffs = use.cutoffs && !isOpaque(bitmap) ? use.cutoffs : []
    const codec = mixesUp ? "uastc" : "etc1s"
    const levels = cutoffs.length > 0 ? cutOutLevels(bitmap, use, cutoffs) : undefined
    const tiles = use.wrap.every((wrap) => wrap === "repeat")
    return { bitmap, candidates: [{ format: "ktx2", codec, content, tiles, quality, levels }], warnings }
  }
  const webp = (): Candidate => webpFor(bitmap, use, exact, quality)
  const inOwnFormat = (): Candidate => {
    if (sourceFormat === "webp") return webp()
    return sourceFormat === "png" || exact
      ? { format: "png" }
      : { format: "jpeg", quality: Math.round(quality ?? (content === "color" ? 88 : 94)) }
  }
  const isWebpAlready = sourceFormat === "webp" && (resized || !quality)
  const tryWebp = format === "webp" && !isWebpAlready && Math.max(size.width, size.height) <= MAX_WEBP_SIDE
  const candidates = [resized ? inOwnFormat() : ("source" as const), ...(tryWebp ? [webp()] : [])]
  // A small map has few bytes to save.
  const mayBeLossy = tryWebp && content === "normal" && !exact && !quality && !isSmall(size) && isOpaque(bitmap)
  return { bitmap, candidates, trial: mayBeLossy ? LOSSY_NORMALS : undefined, warnings }
}
