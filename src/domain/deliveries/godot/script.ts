/** The GDScript that `--types assets.gd` writes: a constant for each id, what the manifests know, and the calls. */

import { zlibSync } from "fflate/browser"
import { encodeBase64 } from "../../base/bytes/base64.ts"
import { cached } from "../../base/collections.ts"
import { sortBy } from "../../base/text/order.ts"
import { GDSCRIPT_MARK } from "../pack/declarations.ts"
import { kindNamed } from "../pack/kinds/all.ts"
import type { Asset, Manifest } from "../pack/manifest.ts"
import { tierNames } from "../pack/tiers.ts"
import { COMMON_CALLS, FILE_CALLS } from "./calls/common.ts"
import { MODEL_CALLS } from "./calls/models.ts"
import { SOUND_CALLS } from "./calls/sounds.ts"
import { SPRITE_CALLS } from "./calls/sprites.ts"
import type { Lookups } from "./entries.ts"
import { Code, literal, quote, table, type Value } from "./literal.ts"
import { classNameOf, constantNames } from "./names.ts"

export interface ScriptedPack extends Lookups {
  readonly manifest: Manifest
}

const deflate = (bytes: Uint8Array): string => encodeBase64(zlibSync(bytes))

/** `stem` is the file's name without its ending. Where several packs have an id, the first gives it. */
export const scriptOf = (packs: readonly ScriptedPack[], stem: string): string => {
  const owners = new Map<string, ScriptedPack>()
  const entries = new Map<string, Value>()
  const tiers = new Map<string, Map<string, Value>>()
  const groups = new Map<string, Set<string>>()
  for (const pack of packs) {
    const scripting = { ...pack, deflate }
    const add = (into: Map<string, Value>, assets: readonly Asset[] = []): void => {
      for (const asset of assets) {
        const { id, kind, needs } = asset
        const fieldsOf = kindNamed(kind)?.forGodot
        if (fieldsOf && cached(owners, id, () => pack) === pack)
          into.set(id, { kind, ...fieldsOf(asset, scripting), needs })
      }
    }
    add(entries, pack.manifest.assets)
    for (const { name, assets } of pack.manifest.tiers ?? []) {
      add(
        cached(tiers, name, () => new Map()),
        assets
      )
    }
    for (const [name, ids] of Object.entries(pack.manifest.groups ?? {})) {
      const members = cached(groups, name, () => new Set())
      for (const id of ids) members.add(id)
    }
  }
  const sorted = sortBy(entries, ([id]) => id)
  const names = constantNames(sorted.map(([id]) => id))
  const [firstTier = ""] = packs.flatMap(({ manifest }) => tierNames(manifest))
  const parts = [
    [
      GDSCRIPT_MARK,
      `class_name ${classNameOf(stem)}`,
      "extends RefCounted",
      "## Loads assets by id. Each call gives null, and an error, for an id that it cannot load."
    ].join("\n"),
    sorted.map(([id]) => `const ${names.get(id)} := ${quote(id)}`).join("\n"),
    `## The tier that later calls load from.\nstatic var tier := ${literal(firstTier)}`,
    `const _ENTRIES := ${table(sorted)}`,
    `const _TIERS := ${table([...tiers].map(([name, own]) => [name, new Code(table(own))]))}`,
    `const _GROUPS := ${table(sortBy(groups, ([name]) => name).map(([name, ids]) => [name, [...ids]]))}`,
    ...[MODEL_CALLS, SPRITE_CALLS, SOUND_CALLS, FILE_CALLS, COMMON_CALLS].map((calls) => calls.trimEnd())
  ]
  return `${parts.join("\n\n")}\n`
}
