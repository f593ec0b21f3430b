/** The built page, for a server or for a folder. */
import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import { answerBytes, answerText } from "../../../adapters/node/serve/answers.ts"
import { folderRoute } from "../../../adapters/node/serve/folder-route.ts"
import { mediaTypeOf } from "../../../adapters/node/serve/media-types.ts"
import type { Mount } from "../../../adapters/node/serve/mounts.ts"
import { error } from "../../../domain/diagnostic/diagnostic.ts"
import { MANIFEST_NAME } from "../../../domain/pack/manifest.ts"
import { joinPath } from "../../../domain/path/path.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail } from "../../failure.ts"
import { listFiles, readStored } from "../../files/folders.ts"
import type { Step } from "../../pipeline/contents.ts"
import { type Preset, VIEWER_NAME } from "../preset.ts"

/** From the built command's folder. */
const BUILT = "../viewer/"
const PAGE_NAME = "index.html"
const OTHER_PAGE_NAME = "viewer.html"
const MARK = `<meta name="${VIEWER_NAME}" content="`
const UNBUILT = "This copy of Ashfox was built without the viewer."

/** For a server that builds the pack. */
export const LIVE_PACK: Preset = { pack: MANIFEST_NAME, live: "@live" }

const builtPath = (name: string): string => fileURLToPath(new URL(BUILT + name, import.meta.url))

/** A query string has nothing that could end the attribute. */
const pageWith = (preset: Preset): Uint8Array | undefined => {
  const fields = new URLSearchParams(Object.entries(preset).filter(([, value]) => value !== undefined))
  try {
    const page = readFileSync(builtPath(PAGE_NAME), "utf8")
    return Buffer.from(page.replace(MARK, () => MARK + String(fields).replaceAll("&", "&amp;")))
  } catch {
    return undefined
  }
}

export const viewerMount = (preset: Preset, at = "/"): Mount => ({
  at,
  route: (path) => {
    if (path.startsWith(`${VIEWER_NAME}/`)) return folderRoute(builtPath(""))(path)
    if (path !== "") return undefined
    const page = pageWith(preset)
    return page ? answerBytes(page, { type: mediaTypeOf(PAGE_NAME) }) : answerText(404, UNBUILT)
  }
})

/** Where `ashfox dev` has the viewer, whatever is at `/`. No file of a pack has an `@` in its name. */
const DEV_VIEWER_NAME = "@viewer"
export const DEV_VIEWER_PATH = `${DEV_VIEWER_NAME}/`

export const DEV_VIEWER_MOUNTS: readonly Mount[] = [
  viewerMount({ pack: `../${LIVE_PACK.pack}`, live: `../${LIVE_PACK.live}` }, `/${DEV_VIEWER_PATH}`),
  // The page's URLs are relative, so it needs the closing slash.
  {
    at: "/",
    route: (path) => (path === DEV_VIEWER_NAME ? answerText(302, "", { Location: DEV_VIEWER_PATH }) : undefined)
  }
]

/** Replaces an earlier copy, and no page of anyone else's. Gives the page's path. */
export const copyViewer: (folder: string, preset: Preset) => Step<string> = Effect.fnUntraced(
  function* (folder, preset) {
    const fs = yield* FileSystem
    const page = pageWith(preset)
    if (!page) return yield* fail(folder, error("build.failure", UNBUILT))
    const pages = yield* Effect.forEach([PAGE_NAME, OTHER_PAGE_NAME], (name) =>
      Effect.map(readStored(joinPath(folder, name)), (bytes) => ({
        name,
        text: bytes && new TextDecoder().decode(bytes)
      }))
    )
    const place = pages.find(({ text }) => text?.includes(MARK)) ?? pages.find(({ text }) => text === undefined)
    if (!place) {
      const message = `"${folder}" has an ${PAGE_NAME} and a ${OTHER_PAGE_NAME} that are not the viewer's.`
      return yield* fail(folder, error("cli.arguments", message, { hint: "Copy it into a folder of its own." }))
    }
    const [from, to] = [yield* fs.realPath(builtPath(VIEWER_NAME)), joinPath(folder, VIEWER_NAME)]
    const paths = yield* listFiles(from)
    const contents = yield* fs.readMany(paths.map((path) => joinPath(from, path)))
    if (place.text !== undefined) yield* fs.removeMany([to])
    yield* fs.writeTree(
      to,
      paths.map((path, at) => ({ path, bytes: contents[at] }))
    )
    yield* fs.writeTree(folder, [{ path: place.name, bytes: page }])
    return joinPath(folder, place.name)
  }
)
