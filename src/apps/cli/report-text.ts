/** A report on one or two screens, however large the pack is. */

import { sumOf } from "../../domain/base/collections.ts"
import { isUrl } from "../../domain/base/path/path.ts"
import { count, showSize } from "../../domain/base/text/amounts.ts"
import { headlineOf, placeOf } from "../../domain/deliveries/pack/report/notes.ts"
import { largestFirst } from "../../domain/deliveries/pack/report/tree.ts"
import type { Bytes, Subtotal } from "../../domain/deliveries/pack/report/types.ts"
import { showDifference } from "../../domain/operations/likeness/figures.ts"
import type { Report } from "../validator/report.ts"
import { oneLine } from "./one-line.ts"
import { showPath } from "./output.ts"
import { describeKinds } from "./summary.ts"
import { columns } from "./table.ts"

const MOST_ROWS = 10
const MOST_NAMED = 3
const MOST_FINDINGS = 5
const BAR_WIDTH = 12
const NAME_WIDTH = 48

/** The start and the end of a path say most. */
const shown = (name: string): string => {
  const letters = [...oneLine(name)]
  if (letters.length <= NAME_WIDTH) return letters.join("")
  return `${letters.slice(0, 15).join("")}…${letters.slice(16 - NAME_WIDTH).join("")}`
}

const someOf = (ids: readonly string[]): string =>
  ids.slice(0, MOST_NAMED).map(shown).join(", ") +
  (ids.length > MOST_NAMED ? ` and ${count(ids.length - MOST_NAMED, "more", "more")}` : "")

const andMore = (all: number, listed: number): string[] =>
  all > listed ? [`  ... and ${count(all - listed, "more", "more")}`] : []

interface Row extends Bytes {
  readonly name: string
  readonly note: string
}

const sized = (title: string, rows: readonly Row[], all: number, pack: Bytes): string[] => {
  const line = (download: string, bar: string, gpu: string, name: string): string =>
    `${download.padStart(11)} ${bar.padEnd(BAR_WIDTH + 5)} ${gpu.padStart(10)}  ${name}`
  const names = columns(rows.map(({ name, note }) => [shown(name), oneLine(note)]))
  const lines = rows.map(({ downloadBytes, gpuBytes }, at) => {
    const share = downloadBytes / Math.max(1, pack.downloadBytes)
    const bar = `${`${Math.round(100 * share)}%`.padStart(4)} ${"█".repeat(Math.round(BAR_WIDTH * Math.min(1, share)))}`
    return line(showSize(downloadBytes), bar, gpuBytes > 0 ? showSize(gpuBytes) : "-", names[at])
  })
  return rows.length > 0
    ? [
        line("Download", "", "GPU", title),
        ...lines,
        ...andMore(all, rows.length).map((more) => line("", "", "", more.trim()))
      ]
    : []
}

/** The largest downloads, and the few largest on the GPU, which may be small files. */
const worst = <A extends Bytes>(rows: readonly A[]): A[] => {
  const onGpu = largestFirst(rows, "gpuBytes")
    .slice(0, MOST_NAMED)
    .filter(({ gpuBytes }) => gpuBytes > 0)
  const downloads = largestFirst(rows).filter((row) => row.downloadBytes > 0 && !onGpu.includes(row))
  return largestFirst([...onGpu, ...downloads.slice(0, MOST_ROWS - onGpu.length)])
}

const subtotals = (title: string, all: readonly Subtotal[], pack: Bytes): string[] =>
  sized(
    title,
    worst(all).map((row) => ({ ...row, note: count(row.assetCount, "asset") })),
    all.length,
    pack
  )

const summary = ({ path, tier, tiers, assets, downloadBytes, gpuBytes, manifestBytes }: Report): string[] => {
  const others = tiers
    .filter(({ name }) => name !== tier)
    .map((one) => `${shown(one.name)} ${showSize(one.downloadBytes)}`)
  return [
    `${isUrl(path) ? path : showPath(path)}${tier === undefined ? "" : `, tier "${shown(tier)}"`}: ${oneLine(describeKinds(assets))}.`,
    `${showSize(downloadBytes)} to download, and a manifest of ${showSize(manifestBytes)}. About ${showSize(gpuBytes)} on the GPU with all of it loaded.`,
    ...(others.length > 0 ? [`Other tiers, for --tier: ${others.join(", ")}.`] : [])
  ]
}

const simplifiedLines = ({ assets }: Report): string[] => {
  const models = assets
    .flatMap(({ id, simplified }) => (simplified ? { id, ...simplified } : []))
    .sort((a, b) => b.difference - a.difference)
  const rows = models.slice(0, MOST_ROWS)
  const names = columns(
    rows.map(({ id, triangles, sourceTriangles }) => [
      shown(id),
      `${triangles.toLocaleString("en")} of ${count(sourceTriangles, "triangle")}`
    ])
  )
  const lines = rows.map((figures, at) => `${showDifference(figures).padStart(11)}  ${names[at]}`)
  const title = "Simplified, with the share of pixels that differ from the source's:"
  return models.length > 0 ? [title, ...lines, ...andMore(models.length, lines.length)] : []
}

const duplicateLines = ({ duplicates }: Report): string[] => {
  if (duplicates.length === 0) return []
  const lines = duplicates
    .slice(0, MOST_FINDINGS)
    .map(
      ({ of, ids, extraBytes }) =>
        `${showSize(extraBytes).padStart(11)}  ${of === "file" ? "equal files" : "one image in"}: ${someOf(ids)}`
    )
  const extra = showSize(sumOf(duplicates, ({ extraBytes }) => extraBytes))
  return [`Duplicates store ${extra} more than once:`, ...lines, ...andMore(duplicates.length, lines.length)]
}

const unreachedLines = ({ unreached: { ids, downloadBytes } }: Report): string[] =>
  ids.length > 0
    ? [`No group reaches ${count(ids.length, "asset")} of ${showSize(downloadBytes)}:`, `  ${someOf(ids)}`]
    : []

const adviceLines = ({ advice }: Report): string[] => {
  const lines = advice
    .slice(0, MOST_FINDINGS)
    .flatMap((one, at) => [
      `  ${at + 1}. ${oneLine(headlineOf(one))}`,
      `     ${oneLine(placeOf(one))}  ${oneLine(one.paste)}`
    ])
  return advice.length > 0 ? ["To shrink it, in ashfox.json:", ...lines, ...andMore(advice.length, MOST_FINDINGS)] : []
}

export const describeReport = (report: Report): string => {
  const files = [
    ...report.assets.map((asset) => ({ ...asset, name: asset.id })),
    ...report.sharedTextures.map((texture) => ({ ...texture, name: texture.path }))
  ]
  return [
    summary(report),
    subtotals("Group", report.groups, report),
    subtotals("Folder", report.folders, report),
    subtotals("Kind", report.kinds, report),
    sized("Asset", worst(files), files.length, report),
    simplifiedLines(report),
    duplicateLines(report),
    unreachedLines(report),
    adviceLines(report)
  ]
    .flatMap((lines) => (lines.length > 0 ? lines.join("\n") : []))
    .join("\n\n")
}
