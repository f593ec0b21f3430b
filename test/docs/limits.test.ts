/** docs/reference/limits.md gives the numbers that the code has. */
import { runInNewContext } from "node:vm"
import { expect, it } from "vitest"
import { ffmpegBounds } from "../../src/adapters/node/ffmpeg.ts"
import * as PROJECT_LIMITS from "../../src/domain/base/limits.ts"
import { LIMITS } from "../../src/domain/formats/language/model/limits.ts"
import { pageAt, sectionsOf } from "./markdown.ts"
import { SOURCES } from "./sources.ts"

const UNITS = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 }
const DOMAIN_GROUP = /^domain\/\w+\//
const used = new Set<string>()

/** Most limits are private to their reader, so they are read from its text. */
const constant = (folder: string, name: string) => {
  const found = [...SOURCES]
    .filter(([path]) => path.replace(DOMAIN_GROUP, "domain/").startsWith(folder))
    .flatMap(([, text]) => new RegExp(`const ${name}(?:: \\w+)? = (.*)`).exec(text)?.[1] ?? [])
  if (found.length !== 1) throw new Error(`src/${folder} has ${found.length} constants named ${name}.`)
  used.add(name)
  const scope = new Proxy(
    { MIB: UNITS.MiB, ...PROJECT_LIMITS },
    { has: () => true, get: (known, other: string) => known[other] ?? constant(folder, other) }
  )
  return runInNewContext(`(${found[0]})`, scope)
}

const of = (folder: string, ...names: string[]) => names.map((name) => constant(folder, name))
const domain = (folder: string, ...names: string[]) => of(`domain/${folder}`, ...names.map((name) => `MAX_${name}`))
const project = (...names: string[]) => domain("limits.ts", ...names)

/** For each section, its bold numbers in the page's order. */
const SECTIONS: Record<string, () => number[][]> = {
  "projects-and-packs": () => [
    project("SCANNED_ENTRIES", "PACK_FILES", "SOURCE_BYTES"),
    domain("source", "SEARCHED_BYTES"),
    project("WORKSPACE_BYTES"),
    domain("pack", "SETTINGS_BYTES", "TIERS"),
    domain("pack/settings", "GLOBS"),
    project("STORED_JSON_BYTES"),
    domain("path", "PATH_LENGTH"),
    of("apps/runtime", "MAX_UNRANGED_BYTES")
  ],
  models: () => [
    domain("gltf", "VIEW_BYTES", "COMPONENTS", "EMBEDDED_BYTES"),
    domain("fbx", "FBX_BYTES"),
    domain("obj", "OBJ_BYTES", "OBJ_CORNERS"),
    domain("vox", "SIDE", "QUADS"),
    project("PROJECT_BYTES"),
    domain("blockbench", "TEXELS"),
    domain("library", "VERTICES")
  ],
  "images-and-fonts": () => [
    domain("image", "SIDE"),
    of("adapters/codecs", "MAX_PIXELS"),
    domain("hdr", "HDR_PIXELS"),
    domain("raster", "SIDE", "PIXELS", "FRAMES"),
    domain("aseprite", "SIDE", "PIXELS"),
    domain("texture", "KTX2_TEXELS"),
    domain("hdr", "CUBEMAP_SIZE"),
    project("SVG_SOURCE_BYTES"),
    domain("font", "FONT_BYTES", "WOFF2_BYTES"),
    domain("linked", "LINKED_BYTES"),
    domain("tiled", "MAP_CELLS")
  ],
  sounds: () => [
    of("domain/audio/wav", "MOST_SAMPLES"),
    of("domain/audio/playable", "MOST_CHANNELS"),
    of("adapters/engines/audio", "MOST_LOOPED_SAMPLES")
  ],
  "assets-as-text": () => [
    project("TEXT_SOURCE_BYTES", "PROGRAM_FILES", "PROGRAM_BYTES", "IMPORT_DEPTH"),
    [LIMITS.nodes.most, LIMITS.keys.most, LIMITS.atlasSide.most],
    domain("language/sprite", "SIDE", "LAYERS", "PALETTE", "PATCHES"),
    domain("language/sound", "EVENTS", "AT_ONCE", "EVENT_FRAMES")
  ],
  scenes: () => [project("YAML_BYTES"), domain("scene", "EXPANDED_NODES")],
  godot: () => [domain("godot", "GODOT_INSTANCES", "GODOT_INLINE_BYTES")],
  capture: () => [domain("render", "SIDE", "FRAMES", "ANIMATION_FRAMES")]
}

/** Reads `4,096`, `16 MiB` and `8,192 × 8,192`. */
const numberIn = (text: string) => {
  const factors = text.match(/\d[\d,]*|[KMG]iB/g)!.map((part) => UNITS[part] ?? Number(part.replaceAll(",", "")))
  return factors.reduce((product, factor) => product * factor)
}

const written = sectionsOf(pageAt("docs/reference/limits.md"))

it.each([...written].filter(([, text]) => text.includes("**")))("%s", (anchor, text) => {
  expect(text.match(/\*\*.+?\*\*/g)!.map(numberIn)).toEqual(SECTIONS[anchor]().flat())
})

it("has every limit of src/domain/base/limits.ts", () => {
  expect(Object.keys(SECTIONS).filter((anchor) => !written.has(anchor))).toEqual([])
  for (const numbers of Object.values(SECTIONS)) numbers()
  expect(Object.keys(PROJECT_LIMITS).filter((name) => !used.has(name))).toEqual([])
})

it("gives FFmpeg's bounds", () => {
  const [short, long] = [ffmpegBounds(0), ffmpegBounds(1e9)]
  const samplesASecond = (1e12 / long.timeoutMs).toLocaleString("en")
  expect(written.get("sounds")).toContain(
    `the larger of ${short.timeoutMs / 1000} s and 1 s for each ${samplesASecond} samples, and write ` +
      `the larger of ${short.maxOutputBytes / UNITS.MiB} MiB and ${long.maxOutputBytes / 1e9} bytes a sample`
  )
})
