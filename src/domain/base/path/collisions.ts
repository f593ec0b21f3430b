import { foldersAbove } from "./path.ts"

/** Equal for two paths that a case-insensitive filesystem takes for one. Both ways, to catch `ς` beside `σ`. */
export const foldPath = (path: string): string =>
  /^[ -~]*$/.test(path) ? path.toLowerCase() : path.normalize("NFC").toLowerCase().toUpperCase().toLowerCase()

export interface Collision<A> {
  readonly first: A
  readonly second: A
  /** Whether one is a folder above the other, rather than the same path. */
  readonly nested: boolean
}

/** The items whose paths cannot lie side by side on every filesystem: equal but for case, or one inside another. */
export const findCollisions = <A>(items: readonly A[], pathOf: (item: A) => string): Collision<A>[] => {
  const byPath = new Map<string, A>()
  const collisions: Collision<A>[] = []
  for (const item of items) {
    const folded = foldPath(pathOf(item))
    const first = byPath.get(folded)
    if (first === undefined) byPath.set(folded, item)
    else collisions.push({ first, second: item, nested: false })
  }
  const clear = new Set<string>()
  byPath.forEach((second, folded) => {
    const parent = folded.slice(0, folded.lastIndexOf("/") + 1)
    if (clear.has(parent)) return
    const before = collisions.length
    for (const folder of folded === "" ? [] : ["", ...foldersAbove(folded)]) {
      const first = byPath.get(folder)
      if (first !== undefined) collisions.push({ first, second, nested: true })
    }
    if (folded !== "" && collisions.length === before) clear.add(parent)
  })
  return collisions
}
