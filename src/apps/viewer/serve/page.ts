/** The built page, for a server or for a folder. */

import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { answerBytes, answerText } from "../../../adapters/node/serve/answers.ts"
import { folderRoute } from "../../../adapters/node/serve/folder-route.ts"
import { mediaTypeOf } from "../../../adapters/node/serve/media-types.ts"
import type { Mount } from "../../../adapters/node/serve/mounts.ts"
import { quietly } from "../../../domain/base/thrown.ts"
import { VIEWER_PAGE_NAME } from "../../../domain/deliveries/library/usage.ts"
import { MANIFEST_NAME } from "../../../domain/deliveries/pack/manifest.ts"
import { type Preset, SERVED_NAME, VIEWER_NAME } from "../preset.ts"

/** From the built command's folder. */
const BUILT = "../viewer/"
export const PAGE_NAME = "index.html"
export const MARK = `<meta name="${VIEWER_NAME}" content="`
export const UNBUILT = "This copy of Ashfox was built without the viewer."

/** Where a server that builds the pack has it without its transforms. */
export const SOURCE_PATH = "/@source/"

/** For such a server. */
export const LIVE_PACK: Preset = { pack: MANIFEST_NAME, live: "@live", source: SOURCE_PATH + MANIFEST_NAME }

export const builtPath = (name: string): string => fileURLToPath(new URL(BUILT + name, import.meta.url))

/** A query string has nothing that could end the attribute. */
export const pageWith = (preset: Preset, isServed = false): Uint8Array | undefined => {
  const fields = new URLSearchParams(Object.entries(preset).filter(([, value]) => value !== undefined))
  const page = quietly(() => readFileSync(builtPath(PAGE_NAME), "utf8"))
  if (page === undefined) return undefined
  const served = isServed ? `<meta name="${SERVED_NAME}" content="">` : ""
  return Buffer.from(page.replace(MARK, () => served + MARK + String(fields).replaceAll("&", "&amp;")))
}

export const viewerMount = (preset: Preset, at = "/"): Mount => ({
  at,
  route: (path) => {
    if (path.startsWith(`${VIEWER_NAME}/`)) return folderRoute(builtPath(""))(path)
    // A library's gallery links to the second.
    if (path !== "" && !(path === VIEWER_PAGE_NAME && preset.library !== undefined)) return undefined
    const page = pageWith(preset, true)
    return page ? answerBytes(page, { type: mediaTypeOf(PAGE_NAME) }) : answerText(404, UNBUILT)
  }
})

/** Where `ashfox dev` has the viewer, whatever is at `/`. No file of a pack has an `@` in its name. */
const DEV_VIEWER_NAME = "@viewer"
export const DEV_VIEWER_PATH = `${DEV_VIEWER_NAME}/`

export const DEV_VIEWER_MOUNTS: readonly Mount[] = [
  viewerMount({ ...LIVE_PACK, pack: `../${LIVE_PACK.pack}`, live: `../${LIVE_PACK.live}` }, `/${DEV_VIEWER_PATH}`),
  // The page's URLs are relative, so it needs the closing slash.
  {
    at: "/",
    route: (path) => (path === DEV_VIEWER_NAME ? answerText(302, "", { Location: DEV_VIEWER_PATH }) : undefined)
  }
]
