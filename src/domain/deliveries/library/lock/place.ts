/** Where a lock file says that a library is: a URL, or a path from the lock file's folder. */
import { isUrl, joinPath, relativeUri } from "../../../base/path/path.ts"

export const isAbsolute = (path: string): boolean => /^([a-z]:)?\//i.test(path)

/** Follows the value in a sentence. It does not quote a URL, which may hold a secret. */
export const badPlaceReason = (place: string): string | undefined => {
  if (place === "" || /\p{Cc}/u.test(place)) return "is neither a path nor a URL"
  if (isUrl(place)) {
    if (/^[^/]*\/\/[^/\\]*@|[?#]/.test(place)) return "holds a user name, a password or a query"
    return /^https?:\/\/[^/\\\s]/i.test(place) ? undefined : "names no server"
  }
  // Windows would log in to that server with the user's own credentials.
  if (/^[\\/][\\/?]/.test(place)) return "is a network share, which needs a drive letter or a URL"
  return /^[a-z][a-z\d+.-]+:/i.test(place) ? "is a URL, but not of http or https" : undefined
}

/** The same text for the same place, however a person wrote it. */
export const tidyPlace = (place: string): string =>
  isUrl(place) && !/\.json$/i.test(place)
    ? joinPath(place, "x").slice(0, -1)
    : place.replaceAll("\\", "/").replace(/(?<=[^/:])\/$/, "")

/** Both are absolute. So is the result, but only for a path on another drive. */
export const pathFromFolder = (folder: string, path: string): string => {
  const driveOf = (one: string): string | undefined => /^([a-z]:|\/\/[^/]+\/[^/]+)/i.exec(one)?.[0].toLowerCase()
  if (driveOf(folder) !== driveOf(path)) return path
  const relative = relativeUri(joinPath(folder, "x"), path)
  return tidyPlace(/^\.\.(\/|$)/.test(relative) ? relative : `./${relative}`)
}
