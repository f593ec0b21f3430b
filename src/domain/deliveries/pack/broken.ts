/** Which assets of a pack its errors hold back. A development server shows the others. */

import { cached } from "../../base/collections.ts"
import { reach, usersOf } from "../../base/graph.ts"
import { splitVariant } from "../../base/path/variant.ts"
import type { Parts } from "../folder/grace.ts"
import { ownerOfSidecar } from "../scene/sidecar.ts"
import { WORKSPACE_NAME } from "../workspace/paths.ts"
import type { PackAsset } from "./product.ts"

export interface BrokenAsset {
  /** An asset's id, or the path of a bad file that is no asset itself, such as a module. */
  readonly id: string
  /** The first few of the files whose errors hold it back: its source, its parts, or those of what it needs. */
  readonly files: readonly string[]
}

/** An asset that was asked for by its id, and that reading did not give. */
export interface UnreadAsset {
  readonly id: string
  /** Its source and then its parts, as far as they are known. */
  readonly sources: readonly string[]
}

export interface Selected {
  readonly assets: readonly PackAsset[]
  readonly aliases?: ReadonlyMap<string, string>
  readonly parts: Parts
  readonly unread?: readonly UnreadAsset[]
}

const MOST_FILES = 5

/** By id, what each entry cannot go without. A document and its sidecar hold each other's hash, so they go together. */
const needsIn = ({ assets, aliases = new Map() }: Selected): Map<string, readonly string[]> => {
  const ids = new Set(assets.map(({ id }) => id))
  const needs = new Map<string, readonly string[]>([...aliases].map(([id, first]) => [id, [first]]))
  for (const { id, product } of assets) {
    const owner = ownerOfSidecar(id)
    needs.set(id, owner !== undefined && ids.has(owner) ? [owner] : (product.needs ?? []))
  }
  return needs
}

/** `faulty` are the files that have errors. */
export const brokenAmong = (selected: Selected, faulty: ReadonlySet<string>): BrokenAsset[] => {
  const { assets, parts, unread = [] } = selected
  const causes = new Map<string, readonly string[]>()
  /** An asset that `isLost` is broken even if no error names a file of its own, as when its source is deleted. */
  const blame = (id: string, sources: readonly string[], isLost = false): void => {
    const own = sources
      .flatMap((path) => [path, splitVariant(path)?.source ?? path, ...(parts.get(path) ?? [])])
      .filter((file) => faulty.has(file))
    if (own.length > 0) causes.set(id, own)
    else if (isLost) causes.set(id, faulty.has(WORKSPACE_NAME) ? [WORKSPACE_NAME] : [...faulty].slice(0, MOST_FILES))
  }
  for (const { id, path } of assets) blame(id, [path])
  for (const { id, sources } of unread) blame(id, sources, true)
  const named = new Set([WORKSPACE_NAME, ...assets.map(({ path }) => path), ...unread.map(({ sources }) => sources[0])])
  for (const path of [...parts.keys(), ...faulty]) if (!named.has(path)) blame(path, [path])
  const needs = needsIn(selected)
  for (const id of [...needs.values()].flat()) if (!needs.has(id) && !causes.has(id)) blame(id, [id], true)

  const users = usersOf(new Map([...needs].map(([id, others]) => [id, others.map((path) => ({ path }))])))
  const all = new Map([...causes].map(([id, files]) => [id, new Set(files)]))
  for (const [root, files] of causes) {
    for (const id of reach([root], users).keys()) {
      for (const file of files) cached(all, id, () => new Set<string>()).add(file)
    }
  }
  return [...all.keys()].sort().map((id) => ({ id, files: [...(all.get(id) ?? [])].slice(0, MOST_FILES) }))
}

export const withoutBroken = ({ assets, aliases }: Selected, broken: readonly BrokenAsset[]) => {
  const ids = new Set(broken.map(({ id }) => id))
  return {
    assets: assets.filter(({ id }) => !ids.has(id)),
    aliases: aliases && new Map([...aliases].filter(([id]) => !ids.has(id)))
  }
}
