/** Paths as text. Ashfox writes every path with `/`; adapters turn the host's own form into this one. */

export const joinPath = (folder: string, path: string): string =>
  folder === "" || path === "" ? folder + path : folder.endsWith("/") ? folder + path : `${folder}/${path}`

/** Windows' roots: a drive, and a share on a server, above which nothing can be opened. */
const WINDOWS_ROOT = /^(?:[a-z]:\/|\/\/[^/]+\/[^/]+\/?)$/i

/** `""` above a relative path's first segment. A filesystem root (`/`, `C:/`, `//server/share/`) is its own parent. */
export const parentOf = (path: string): string => {
  const slash = path.lastIndexOf("/")
  if (slash <= 0) return path.slice(0, slash + 1)
  if (path[1] === ":" || path[1] === "/") {
    const root = [path, path.slice(0, slash + 1)].find((start) => WINDOWS_ROOT.test(start))
    if (root) return root
  }
  return path.slice(0, slash)
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1)

/** In lower case and without its dot, or `""`. */
export const extensionOf = (path: string): string => {
  const dot = path.lastIndexOf(".")
  return dot > 0 && path[dot - 1] !== "/" && !path.includes("/", dot) ? path.slice(dot + 1).toLowerCase() : ""
}

export const withoutExtension = (path: string): string =>
  extensionOf(path) === "" ? path : path.slice(0, path.lastIndexOf("."))

/** The folders above a relative path, outermost first. */
export const foldersAbove = (path: string): string[] => {
  const folders: string[] = []
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) folders.push(path.slice(0, at))
  return folders
}

/** `path` as seen from `folder`: `""` for the folder itself, nothing for a path outside it. */
export const pathWithin = (folder: string, path: string): string | undefined => {
  if (path === folder) return ""
  const prefix = folder === "" || folder.endsWith("/") ? folder : `${folder}/`
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined
}

/**
 * Follows `reference`, with its `.` and `..`, from a folder below the root. Nothing if it climbs out of the root,
 * which for a logical path is its alias.
 */
export const resolveWithinRoot = (folder: string, reference: string): string | undefined => {
  const segments = folder === "" ? [] : folder.split("/")
  const floor = /^@(assets|shared)$/.test(segments[0] ?? "") ? 1 : 0
  for (const segment of reference.split("/")) {
    if (segment === "" || segment === ".") continue
    if (segment !== "..") segments.push(segment)
    else if (segments.length === floor) return undefined
    else segments.pop()
  }
  return segments.join("/")
}

/** The folders of an absolute path, on any system. */
const FOLDERS = /^(?:[a-z]:|file:|~)?[\\/](?:.*[\\/])?/is

/** An absolute path on an artist's disk is cut to its file name. Any other text stays whole. */
export const withoutDiskFolders = (text: string): string => text.replace(FOLDERS, "")

/** The URI by which the file at `from` names the one at `to`. Both are emitted names, which need no escaping. */
export const relativeUri = (from: string, to: string): string => {
  const [folders, target] = [from.split("/").slice(0, -1), to.split("/")]
  let common = 0
  while (common < folders.length && folders[common] === target[common]) common++
  return "../".repeat(folders.length - common) + target.slice(common).join("/")
}

export const isUrl = (place: string): boolean => /^https?:\/\//i.test(place)
