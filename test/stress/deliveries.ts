/** A small project for each kind of delivery, and ways to run its command in trouble. */
import { cpSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"
import { join } from "node:path"
import { expect } from "vitest"
import { AUTHORED, TOWN } from "../support/authored.ts"
import { folderOf, start, writeFiles } from "../support/cli.ts"
import { pngOf } from "../support/images.ts"
import { flat } from "../support/library-exports.ts"
import { sha256, texturedGltf } from "../support/projects.ts"

type Files = Record<string, Uint8Array | string | object>

export interface Delivery {
  readonly name: string
  readonly files: Files
  /** Everything that the command writes lies in `out`, but for a library's `ids.json`. */
  readonly args: readonly string[]
  /** The image that changes from one build to the next. */
  readonly source: string
  readonly image?: (version: number) => Uint8Array
}

const MODEL = { "art/tree.gltf": texturedGltf("bark.png") }
const WORKSPACE = {
  build: { directory: "out/build" },
  exports: [{ name: "tree", file: "art/tree.gltf", directory: "out/tree" }],
  packs: [{ name: "game", directory: "out/game", archive: true, assets: [{ source: "tree" }] }]
}

const command = (line: string) => line.split(" ")

export const DELIVERIES: readonly Delivery[] = [
  { name: "a folder build", files: MODEL, args: command("build art --out out/a --archive"), source: "art/bark.png" },
  { name: "a workspace", files: { ...MODEL, ".ashfoxworkspace": WORKSPACE }, args: ["build"], source: "art/bark.png" },
  {
    name: "a library",
    files: {},
    args: command("library make --from art --out out/a"),
    source: "art/oak_diff.png",
    image: (version) => flat(40 * version, 90, 30)
  },
  {
    name: "a bundle",
    files: Object.fromEntries(Object.entries(AUTHORED).map(([path, content]) => [`art/${path}`, content])),
    args: command(`bundle ${TOWN} --assets art/game/assets --shared art/shared --out out/a --archive`),
    source: "art/shared/iron.png"
  },
  {
    name: "an import",
    files: MODEL,
    args: command("import art/tree.gltf --assets out --to @assets/a"),
    source: "art/bark.png"
  },
  {
    name: "an export",
    files: MODEL,
    args: command("export art/tree.gltf --output out/a/tree.glb --force"),
    source: "art/bark.png"
  }
]

export interface Hindrance {
  /** The folder that is in trouble, from the project. By default all of the project. */
  readonly under?: string
  /** The disk is full from this call on, of those that need room. A write is cut in half. */
  readonly fullAt?: number
  /** The first write of output waits for this file, and says so on stderr. */
  readonly pauseUntil?: string
  /** As on Windows while another program has a file open, each rename fails this many times. */
  readonly heldFor?: number
  readonly uid?: number
}

/** Each entry below `folder`: a file's hash, a link's target, or that it is a folder. */
const snapshot = (folder: string, above = ""): Record<string, string> =>
  Object.assign(
    {},
    ...readdirSync(folder).map((name) => {
      const [path, key] = [join(folder, name), above + name]
      const stats = lstatSync(path)
      if (stats.isDirectory()) return { [key]: "folder", ...snapshot(path, `${key}/`) }
      return { [key]: stats.isFile() ? sha256(readFileSync(path)) : readlinkSync(path) }
    })
  )

export const projectOf = (delivery: Delivery, home = folderOf()) => {
  const [cwd, cache] = [join(home, "project"), join(home, "cache")]
  const launch = ({ under = "", ...hindrance }: Hindrance = {}, args = delivery.args) => {
    const env = {
      ASHFOX_CACHE_DIR: cache,
      ASHFOX_THREADS: "0",
      NODE_OPTIONS: `--import=${new URL("hinder.mjs", import.meta.url)}`,
      HINDER: JSON.stringify({ under: join(cwd, under), ...hindrance })
    }
    const { child, ended } = start([...args, "--json"], { cwd, env })
    const result = ended.then(({ status, stdout, stderr }) => {
      // A command that can write a file to standard output reports its failure on standard error.
      const line = /^\{.*/m.exec(stdout || stderr)?.[0]
      expect(line, stderr).toBeDefined()
      const [, needs, peakMib] = (/needs: (\d+), peak: (\d+)/.exec(stderr) ?? []).map(Number)
      return { status, needs, peakMib, ...JSON.parse(line!) }
    })
    return { child, result }
  }
  return {
    home,
    cwd,
    cache,
    launch,
    run: (hindrance?: Hindrance, args?: readonly string[]) => launch(hindrance, args).result,
    edit: (version: number) => {
      writeFiles(cwd, { ...delivery.files, [delivery.source]: delivery.image?.(version) ?? pngOf(4, 4, version) })
    },
    snapshot: (folder = "") => snapshot(join(cwd, folder)),
    copy: () => {
      const other = folderOf()
      cpSync(home, other, { recursive: true, verbatimSymlinks: true })
      return projectOf(delivery, other)
    }
  }
}

export type Project = ReturnType<typeof projectOf>

/** A project that was built and then edited, and all that it holds before and after an untroubled second build. */
export const builtAndEdited = async (delivery: Delivery) => {
  const project = projectOf(delivery)
  project.edit(1)
  expect(await project.run()).toMatchObject({ status: 0, diagnostics: [] })
  project.edit(2)
  const untroubled = project.copy()
  const { status, needs } = await untroubled.run()
  expect(status).toBe(0)
  return { project, needs, before: project.snapshot(), after: untroubled.snapshot() }
}
