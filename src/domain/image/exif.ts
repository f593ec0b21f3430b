import { hasTag, viewOf } from "../bytes/bytes.ts"

const ORIENTATION_TAG = 0x0112

export const UPRIGHT = 1

/** 2 to 4 mirror the image or turn it over; 5 to 8 lay it on its side. */
export const isSideways = (orientation: number): boolean => orientation >= 5

/** The byte of a block of EXIF data that holds the orientation. Like a browser, we take damaged metadata for none. */
export const findOrientation = (tiff: Uint8Array): number | undefined => {
  const littleEndian = hasTag(tiff, 0, "II*\0")
  if (tiff.length < 8 || !(littleEndian || hasTag(tiff, 0, "MM\0*"))) return undefined
  const view = viewOf(tiff)
  const directory = view.getUint32(4, littleEndian)
  if (directory + 2 > tiff.length) return undefined
  const end = Math.min(tiff.length, directory + 2 + 12 * view.getUint16(directory, littleEndian))
  for (let at = directory + 2; at + 12 <= end; at += 12) {
    if (view.getUint16(at, littleEndian) !== ORIENTATION_TAG) continue
    const isOneShort = view.getUint16(at + 2, littleEndian) === 3 && view.getUint32(at + 4, littleEndian) === 1
    const orientation = view.getUint16(at + 8, littleEndian)
    return isOneShort && orientation >= 1 && orientation <= 8 ? at + (littleEndian ? 8 : 9) : undefined
  }
  return undefined
}

export const readOrientation = (tiff: Uint8Array): number => tiff[findOrientation(tiff) ?? -1] ?? UPRIGHT
