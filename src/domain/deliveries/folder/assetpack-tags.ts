/** AssetPack has its settings as tags in names, as in `game{m}/tiles{tps}`. These are the same for `ashfox.json`. */

import { nameOf } from "../../base/path/path.ts"
import { sortBy } from "../../base/text/order.ts"

export interface TreeEntry {
  /** From the source folder. */
  readonly path: string
  readonly isFolder: boolean
}

export interface TagSettings {
  /** Those that were found, with their braces. */
  readonly tags: readonly string[]
  readonly exclude: readonly string[]
  readonly include: readonly string[]
  readonly atlas: readonly string[]
  readonly rules: readonly object[]
  readonly groups: Readonly<Record<string, readonly string[]>>
}

const TAG = /\{([^{}]*)\}/g

const RULES = [
  { tags: ["fix", "nomip"], settings: { scale: 1 } },
  { tags: ["nc"], settings: { textures: null } },
  { tags: ["wf"], settings: { fonts: "woff2" } },
  { tags: ["copy"], settings: { copy: true } }
]

const KNOWN = ["m", "tps", "ignore", ...RULES.flatMap(({ tags }) => tags)]

/** A tag may have a value, as in `{m=name}`. */
const tagsOf = (path: string): string[] => [...nameOf(path).matchAll(TAG)].map(([, tag]) => tag.split("=")[0].trim())

/** A `?` stands for each character that the glob may not hold. A folder's name with a wildcard needs its slash. */
const globOf = ({ path, isFolder }: TreeEntry, refused: RegExp): string => {
  const glob = path.replace(refused, "?")
  return isFolder && /[*?]/.test(nameOf(glob)) ? `${glob}/` : glob
}

const idGlob = (entry: TreeEntry): string => globOf(entry, /^!|[\\*]/g)
const fileGlob = (entry: TreeEntry): string => globOf(entry, /^!|[\\*[\]{}:]/g)

/** As near to `text` as a group's name may be, with room for a number. */
const groupNameOf = (text: string): string => {
  const name =
    text
      .replace(TAG, "")
      .match(/[\w-]+/g)
      ?.join("-") ?? ""
  return (/^[A-Za-z\d]/.test(name) && /\D/.test(name) ? name : `group${name && "-"}${name}`).slice(0, 42)
}

/** A bundle has its folder's name, or its path where folders share a name. */
const groupsOf = (folders: readonly TreeEntry[]): TagSettings["groups"] => {
  const shortNames = folders.map(({ path }) => groupNameOf(nameOf(path)))
  const taken = new Set<string>()
  const groups = folders.map((folder, at) => {
    const short = shortNames[at]
    const wanted = shortNames.indexOf(short) === shortNames.lastIndexOf(short) ? short : groupNameOf(folder.path)
    let name = wanted
    for (let nth = 2; taken.has(name.toLowerCase()); nth++) name = `${wanted}-${nth}`
    taken.add(name.toLowerCase())
    return [name, [idGlob(folder)]]
  })
  return Object.fromEntries(groups)
}

/** Nothing where no name has one of AssetPack's tags. */
export const settingsOfTags = (entries: readonly TreeEntry[]): TagSettings | undefined => {
  const tagged = sortBy(
    entries.filter(({ path }) => tagsOf(path).some((tag) => KNOWN.includes(tag))),
    ({ path }) => path
  )
  if (tagged.length === 0) return undefined
  const having = (among: readonly TreeEntry[], ...tags: string[]): TreeEntry[] =>
    among.filter(({ path }) => tagsOf(path).some((tag) => tags.includes(tag)))
  const ignored = having(tagged, "ignore")
  const isIgnored = ({ path }: TreeEntry): boolean => ignored.some((one) => path.startsWith(`${one.path}/`))
  const kept = tagged.filter((entry) => !ignored.includes(entry) && !isIgnored(entry))
  const folders = kept.filter(({ isFolder }) => isFolder)
  const depthOf = ({ path }: TreeEntry): number => path.split("/").length
  return {
    tags: KNOWN.filter((tag) => having(tagged, tag).length > 0).map((tag) => `{${tag}}`),
    exclude: ignored.filter((entry) => !isIgnored(entry)).map(fileGlob),
    include: having(kept, "copy").map(fileGlob),
    // A sprite goes to the first glob that matches.
    atlas: having(folders, "tps")
      .sort((a, b) => depthOf(b) - depthOf(a))
      .map(idGlob),
    rules: RULES.flatMap(({ tags, settings }) => {
      const match = having(kept, ...tags).map(idGlob)
      return match.length > 0 ? { match, ...settings } : []
    }),
    groups: groupsOf(having(folders, "m"))
  }
}
