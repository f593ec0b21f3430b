/** What each release of the Java edition takes. A release is known by its resource pack format. */
import { type Diagnostic, error } from "../diagnostic/diagnostic.ts"
import type { Turned } from "./target.ts"

export const MCMETA_NAME = "pack.mcmeta"
export const RESOURCE_PACK_ROOT = "resource-pack"

/** Every release so far has a minor format of 0. */
const RELEASES: readonly (readonly [format: number, ...versions: string[]])[] = [
  [15, "1.20", "1.20.1"],
  [18, "1.20.2"],
  [22, "1.20.3", "1.20.4"],
  [32, "1.20.5", "1.20.6"],
  [34, "1.21", "1.21.1"],
  [42, "1.21.2", "1.21.3"],
  [46, "1.21.4"],
  [55, "1.21.5"],
  [63, "1.21.6"],
  [64, "1.21.7", "1.21.8"],
  [69, "1.21.9", "1.21.10"],
  [75, "1.21.11"],
  [84, "26.1", "26.1.1", "26.1.2"],
  [88, "26.2"]
]

export const FORMAT_OF: ReadonlyMap<string, number> = new Map(
  RELEASES.flatMap(([format, ...versions]) => versions.map((version) => [version, format] as const))
)

export const LATEST_FORMAT = RELEASES[RELEASES.length - 1][0]

/** The first format to have each. */
export const SINCE = { itemDefinitions: 46, geckolib5: 55, anyAngleTo45: 63, formatRange: 65, anyRotation: 75 }

type Format = readonly [major: number, minor: number]

export type PackMetadata =
  | { readonly format: "range"; readonly minFormat: Format; readonly maxFormat: Format }
  | { readonly format: "legacy"; readonly packFormat: number }

export const compareFormats = (a: Format, b: Format): number => a[0] - b[0] || a[1] - b[1]

export const metadataFor = (format: number): PackMetadata =>
  format < SINCE.formatRange
    ? { format: "legacy", packFormat: format }
    : { format: "range", minFormat: [format, 0], maxFormat: [format, 0] }

export const mcmetaOf = (metadata: PackMetadata, description: string): object => ({
  pack:
    metadata.format === "legacy"
      ? { description, pack_format: metadata.packFormat }
      : { description, min_format: metadata.minFormat, max_format: metadata.maxFormat }
})

/** Why no release at all would take this metadata. */
export const unreadableReason = (metadata: PackMetadata): string | undefined => {
  const first = SINCE.formatRange
  if (metadata.format === "legacy") {
    return metadata.packFormat < first ? undefined : `a format from ${first} up must be given as a range`
  }
  return metadata.minFormat[0] < first ? `a range may not reach below format ${first}` : undefined
}

/** Why the release with this format would not take this metadata. */
export const refusalReason = (metadata: PackMetadata, format: number): string | undefined => {
  if (metadata.format !== metadataFor(format).format) {
    return metadata.format === "range" ? "it reads one pack format, and no range" : "it needs a range of formats"
  }
  const covers =
    metadata.format === "legacy"
      ? metadata.packFormat === format
      : compareFormats(metadata.minFormat, [format, 0]) <= 0 && compareFormats([format, 0], metadata.maxFormat) <= 0
  return covers ? unreadableReason(metadata) : `its pack format is ${format}`
}

/** The elements that this version would refuse. Nothing is said of a version that we do not know. */
export const rotationFaults = (turned: readonly Turned[], version: string): Diagnostic[] => {
  const format = FORMAT_OF.get(version) ?? LATEST_FORMAT
  if (format >= SINCE.anyRotation) return []
  const stepped = format < SINCE.anyAngleTo45
  return turned.flatMap(({ name, span, angle }) => {
    const isMild = angle !== undefined && Math.abs(angle) <= 45
    if (isMild && (!stepped || angle % 22.5 === 0)) return []
    const turn = angle === undefined ? "about several axes" : `by ${angle}°`
    const allowed = stepped ? "-45, -22.5, 22.5 or 45" : "-45 to 45"
    const hint = `Turn it about one axis by ${allowed} degrees, or set "minecraftVersion" to "${isMild ? "1.21.6" : "1.21.11"}" or later.`
    const message = `"${name}" is turned ${turn}, which Minecraft ${version} refuses in a block model.`
    return [error("production.element_rotation", message, { ...span, hint })]
  })
}
