import { realpath, stat } from "node:fs/promises"
import { isAbsolute, join, relative, sep } from "node:path"
import { nameOf } from "../../../domain/path/path.ts"
import { type Answer, answerFile, answerText } from "./answers.ts"
import { mediaTypeOf } from "./media-types.ts"
import type { Route } from "./mounts.ts"

/** Judged by where the path really leads, which also sees through Windows' short names and streams. */
const locate = async (folder: string, path: string) => {
  const [root, real] = await Promise.all([realpath(folder), realpath(join(folder, path))])
  const within = relative(root, real)
  if (isAbsolute(within) || within.split(sep).some((name) => name.startsWith("."))) return undefined
  return { real, stats: await stat(real) }
}

/** Relative, so that it holds under any mount and can never name another host. */
const addSlash =
  (path: string): Answer =>
  (request, response) => {
    const location = `./${encodeURIComponent(nameOf(path))}/${/\?.*/.exec(request.url ?? "")?.[0] ?? ""}`
    return answerText(307, `See ${location}`, { Location: location })(request, response)
  }

/** A folder's files as they now are, with `index.html` for a folder. Links may not lead out of it or to a dot file. */
export const folderRoute =
  (folder: string): Route =>
  async (asked) => {
    const path = asked === "" || asked.endsWith("/") ? `${asked}index.html` : asked
    const found = await locate(folder, path).catch(() => undefined)
    if (found?.stats.isFile()) return answerFile(found.real, { type: mediaTypeOf(path) })
    return found?.stats.isDirectory() && path === asked ? addSlash(path) : undefined
  }
