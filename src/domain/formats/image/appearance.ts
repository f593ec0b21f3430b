/**
 * What a file says about how its stored pixels are shown. Where browsers differ, this follows Chromium. Each function
 * is for a file that has passed `inspectImage`.
 */

import { concatBytes, viewOf } from "../../base/bytes/bytes.ts"
import { inflateZlib } from "../../base/bytes/inflate-whole.ts"
import type { Outcome } from "../../base/diagnostic/diagnostic.ts"
import { isHighDynamicRange, readCicp } from "../color/cicp.ts"
import { type ColorModel, readIccProfile } from "../color/icc.ts"
import { matrixToSrgb } from "../color/primaries.ts"
import { type ColorSpace, convertToSrgb, isSrgb, powerCurve, withOneCurve } from "../color/space.ts"
import type { Bitmap } from "./bitmap.ts"
import { readOrientation, UPRIGHT } from "./exif.ts"
import { sniffImage } from "./inspect.ts"
import { isProfilePiece, readJpeg } from "./jpeg.ts"
import { orient } from "./orient.ts"
import { ColorType, findLeadingChunk, listPngChunks } from "./png-chunks.ts"
import { decodePng } from "./png-decode.ts"
import { listWebpChunks, WebpFlag } from "./webp.ts"

/** The most that a JPEG can hold. A printer's profile has a few megabytes. */
const MAX_PROFILE_BYTES = 16 * 1024 * 1024

/** A gamma this near to 1/2.2, with no primaries beside it, is an old way of saying sRGB. */
const GAMMA_SLACK = 0.05

/** In the order of precedence that the PNG specification gives: cICP, iCCP, sRGB, then gAMA with cHRM. */
const pngColorSpace = (bytes: Uint8Array): ColorSpace | undefined => {
  const chunks = listPngChunks(bytes)
  const [cicp, iccp, srgb, gama, chrm] = ["cICP", "iCCP", "sRGB", "gAMA", "cHRM"].map((type) =>
    findLeadingChunk(chunks, type)
  )
  const colorType = chunks[0].body[9]
  const model = colorType === ColorType.grey || colorType === ColorType.greyAlpha ? "grey" : "rgb"
  const profile = iccp && inflateZlib(iccp.subarray(iccp.indexOf(0) + 2), MAX_PROFILE_BYTES)
  const named = (cicp && readCicp(cicp)) ?? (profile && readIccProfile(profile, model))
  if (named || srgb || gama?.length !== 4) return named

  const fraction = (body: Uint8Array, at: number): number => viewOf(body).getUint32(4 * at) / 100_000
  const gamma = fraction(gama, 0)
  // The chunk has white first.
  const matrix =
    chrm?.length === 32 ? matrixToSrgb([2, 3, 4, 5, 6, 7, 0, 1].map((at) => fraction(chrm, at))) : undefined
  if (gamma === 0 || (!matrix && Math.abs(2.2 * gamma - 1) < GAMMA_SLACK)) return undefined
  return withOneCurve(powerCurve(1 / gamma), matrix)
}

const JPEG_MODELS: Partial<Record<number, ColorModel>> = { 1: "grey", 4: "cmyk" }

const jpegColorSpace = (bytes: Uint8Array): ColorSpace | undefined => {
  const { extras, channels } = readJpeg(bytes)
  const pieces = extras.filter(isProfilePiece).sort((a, b) => a.body[12] - b.body[12])
  const isWhole = pieces.length > 0 && pieces.every(({ body }, at) => body[12] === at + 1 && body[13] === pieces.length)
  if (!isWhole) return undefined
  return readIccProfile(concatBytes(pieces.map(({ body }) => body.subarray(14))), JPEG_MODELS[channels] ?? "rgb")
}

const webpColorSpace = (bytes: Uint8Array): ColorSpace | undefined => {
  const chunks = listWebpChunks(bytes)
  const isAnnounced = chunks[0].tag === "VP8X" && (chunks[0].body[0] & WebpFlag.profile) !== 0
  const profile = isAnnounced ? chunks.find(({ tag }) => tag === "ICCP") : undefined
  return profile && readIccProfile(profile.body, "rgb")
}

const COLOR_SPACES = { png: pngColorSpace, jpeg: jpegColorSpace, webp: webpColorSpace }

/** Nothing where the samples are sRGB already, as they are in a file that does not say. */
export const colorSpaceOf = (bytes: Uint8Array): ColorSpace | undefined => {
  const format = sniffImage(bytes)
  const space = format && COLOR_SPACES[format](bytes)
  return space && !isSrgb(space) ? space : undefined
}

/** Its highlights are brighter than sRGB's white, so converting it would clip them. */
export const isHdrPng = (bytes: Uint8Array): boolean => {
  const cicp = sniffImage(bytes) === "png" ? findLeadingChunk(listPngChunks(bytes), "cICP") : undefined
  return cicp !== undefined && isHighDynamicRange(cicp)
}

/** The EXIF orientation that Chromium obeys. Like WebKit, it ignores that of a WebP. */
export const orientationOf = (bytes: Uint8Array): number => {
  const format = sniffImage(bytes)
  if (format === "jpeg") return readJpeg(bytes).orientation
  const exif = format === "png" ? findLeadingChunk(listPngChunks(bytes), "eXIf") : undefined
  return exif ? readOrientation(exif) : UPRIGHT
}

export const isCmyk = (bytes: Uint8Array): boolean => sniffImage(bytes) === "jpeg" && readJpeg(bytes).channels === 4

/** A PNG as a browser shows it: upright, and in sRGB. */
export const decodePngAsShown = (bytes: Uint8Array): Outcome<Bitmap> => {
  const { value: stored, diagnostics } = decodePng(bytes)
  return { value: stored && orient(convertToSrgb(stored, colorSpaceOf(bytes)), orientationOf(bytes)), diagnostics }
}
