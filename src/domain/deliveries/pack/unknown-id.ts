/** What a game is told when it asks for an id that the pack lacks. */

import { nearest } from "../../base/text/nearest.ts"
import type { Manifest } from "./manifest.ts"

const stemOf = (id: string): string => id.replace(/^.*[/\\]|\.[^./\\]*$/g, "")

/** An id that is a path is often typed without its folder or its extension, which is many edits away. */
const meantId = (name: string, ids: readonly string[]): string | undefined => {
  const part = `/${name.toLowerCase()}.`
  const meant = ids.find((id) => `/${id.toLowerCase()}.`.includes(part)) ?? nearest(name, ids)
  if (meant) return meant
  const stems = ids.map(stemOf)
  const stem = nearest(stemOf(name), stems)
  return ids.find((_, at) => stems[at] === stem)
}

/** `name` is in NFC. With no id near it, this lists a few: those of the `kind`, if the game has asked for one. */
export const unknownIdMessage = ({ assets, groups = {} }: Manifest, name: string, kind?: string): string => {
  const meant = meantId(
    name,
    assets.map(({ id }) => id)
  )
  const all = assets.filter((asset) => (kind ? asset.kind === kind : asset.kind !== "atlas"))
  const hint = Object.hasOwn(groups, name)
    ? `For the ids of that group, call group("${name}").`
    : meant
      ? `Did you mean "${meant}"?`
      : `It has ${
          all
            .slice(0, 3)
            .map(({ id }) => `"${id}"`)
            .join(", ") || `no ${kind ?? "other"}`
        }${all.length > 3 ? " and more" : ""}.`
  return `The pack has no asset "${name}". ${hint}`
}
