/** What each release of the Java edition takes. A release is known by its resource pack format. */
import { type Diagnostic, error, type Span } from "../../base/diagnostic/diagnostic.ts"
import type { Turned } from "./target.ts"

export const MCMETA_NAME = "pack.mcmeta"
export const RESOURCE_PACK_ROOT = "resource-pack"

/** A side that is no multiple of this lowers the number of mipmap levels of the whole atlas that the texture joins. */
export const MIPMAP_SIDE = 16

type Format = readonly [major: number, minor: number]

/** Each format is that in the release's own `version.json`. Minor numbers began with 1.21.9. */
const RELEASES: readonly (readonly [format: Format, ...versions: string[]])[] = [
  [[15, 0], "1.20", "1.20.1"],
  [[18, 0], "1.20.2"],
  [[22, 0], "1.20.3", "1.20.4"],
  [[32, 0], "1.20.5", "1.20.6"],
  [[34, 0], "1.21", "1.21.1"],
  [[42, 0], "1.21.2", "1.21.3"],
  [[46, 0], "1.21.4"],
  [[55, 0], "1.21.5"],
  [[63, 0], "1.21.6"],
  [[64, 0], "1.21.7", "1.21.8"],
  [[69, 0], "1.21.9", "1.21.10"],
  [[75, 0], "1.21.11"],
  [[84, 0], "26.1", "26.1.1", "26.1.2"],
  [[88, 0], "26.2"],
  [[97, 1], "26.3"]
]

export const FORMAT_OF: ReadonlyMap<string, Format> = new Map(
  RELEASES.flatMap(([format, ...versions]) => versions.map((version) => [version, format] as const))
)

export const LATEST_FORMAT = RELEASES[RELEASES.length - 1][0]

/** That of 26.2, for the `pack.mcmeta` of a `java_block` that is exported outside a pack. */
export const LONE_BLOCK_FORMAT: Format = [88, 0]

/** A version that we do not know is taken for the latest. */
const majorFormatOf = (version: string): number => (FORMAT_OF.get(version) ?? LATEST_FORMAT)[0]

/** The first major format to have each. */
export const SINCE = {
  itemDefinitions: 46,
  geckolib5: 55,
  anyAngleTo45: 63,
  formatRange: 65,
  anyRotation: 75,
  uvsInside: 84
}

export type PackMetadata =
  | { readonly format: "range"; readonly minFormat: Format; readonly maxFormat: Format }
  | { readonly format: "legacy"; readonly packFormat: number }

export const compareFormats = (a: Format, b: Format): number => a[0] - b[0] || a[1] - b[1]

export const metadataFor = (format: Format): PackMetadata =>
  format[0] < SINCE.formatRange
    ? { format: "legacy", packFormat: format[0] }
    : { format: "range", minFormat: format, maxFormat: format }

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
export const refusalReason = (metadata: PackMetadata, format: Format): string | undefined => {
  if (metadata.format !== metadataFor(format).format) {
    return metadata.format === "range" ? "it reads one pack format, and no range" : "it needs a range of formats"
  }
  const covers =
    metadata.format === "legacy"
      ? metadata.packFormat === format[0]
      : compareFormats(metadata.minFormat, format) <= 0 && compareFormats(format, metadata.maxFormat) <= 0
  return covers ? unreadableReason(metadata) : `its pack format is ${format[1] === 0 ? format[0] : format.join(".")}`
}

export const geckolibFaults = (source: string, span: Span, version: string): Diagnostic[] => {
  if (majorFormatOf(version) >= SINCE.geckolib5) return []
  const message = `"${source}" is laid out for GeckoLib 5, which does not run on Minecraft ${version}.`
  return [error("minecraft.geckolib", message, { ...span, hint: "GeckoLib 5 needs 1.21.5 or later." })]
}

/** The elements that this version would refuse. Nothing is said of a version that we do not know. */
export const rotationFaults = (turned: readonly Turned[], version: string): Diagnostic[] => {
  const format = majorFormatOf(version)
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
