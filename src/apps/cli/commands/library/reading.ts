/** `list` and `item` read a library as a game does, so they see what it would. */

import * as Effect from "effect/Effect"
import { count, showSize } from "../../../../domain/base/text/amounts.ts"
import { ITEM_TYPES, type Item } from "../../../../domain/deliveries/library/items.ts"
import { TIERS, type Tier } from "../../../../domain/deliveries/library/tiers.ts"
import { clipSetsOf, clipsDonorOf, tierWeights } from "../../../../domain/deliveries/library/usage.ts"
import { AssetLibrary, createStore } from "../../../../entries/runtime-node.ts"
import { fromRuntime } from "../../../pipeline/library/open-catalog.ts"
import type { LibraryEntry } from "../../../runtime/library/types.ts"
import { defineCommand, type FlagValues } from "../../command.ts"
import { PUBLIC_KEY_FLAG, publicKeysOf } from "../../key-flag.ts"
import { columns } from "../../table.ts"

const readLibrary = <A>(
  location: string,
  flags: FlagValues<typeof PUBLIC_KEY_FLAG> & { readonly tier?: Tier },
  read: (library: AssetLibrary) => A | Promise<A>
) =>
  Effect.flatMap(publicKeysOf(flags), (publicKeys) => {
    // A store that keeps nothing: the answer is the library's present one, and never a copy from an earlier run.
    const options = { store: createStore({ cache: false }), tier: flags.tier, publicKeys }
    return fromRuntime(".", async (signal) => read(await new AssetLibrary(options).open(location, { signal })))
  })

/** The catalog does not say which clip sets a character fetches. One whose package cannot be read gets no such figure. */
const withClipBytes = async (library: AssetLibrary, entries: readonly LibraryEntry[]) => {
  const items = new Map<string, Item>()
  const read = async (id: string | undefined): Promise<void> => {
    const item = id === undefined || items.has(id) ? undefined : await library.item(id).catch(() => undefined)
    if (!item) return
    items.set(id as string, item)
    await read(clipsDonorOf(item))
  }
  await Promise.all(entries.filter(({ type }) => type === "character").map(({ id }) => read(id)))
  return entries.map((entry): LibraryEntry & { bytesWithClips?: LibraryEntry["bytes"] } => {
    if (!items.has(entry.id)) return entry
    const sets = clipSetsOf(entry.id, items).flatMap((set) => (library.has(set) ? library.entry(set) : []))
    return { ...entry, bytesWithClips: Object.fromEntries(tierWeights(entry, sets)) }
  })
}

export const item = defineCommand({
  usage: [["[library or URL] <id>", "Prints the item's description, checked against the catalog."]],
  arity: [1, 2],
  flags: { tier: { type: TIERS, help: "Whose copy of a texture to describe (desktop)" }, ...PUBLIC_KEY_FLAG },
  run: Effect.fnUntraced(function* (args, flags) {
    const [location, id] = args.length === 1 ? [".", args[0]] : args
    const result = yield* readLibrary(location, flags, (library) => library.item(id))
    return { result, text: JSON.stringify(result, null, 2) }
  })
})

export const list = defineCommand({
  usage: [
    ["[library or URL] [words] [--type <type>]", "Lists the items, or those whose id, name or tags hold every word."]
  ],
  arity: [0, Infinity],
  flags: {
    type: { type: ITEM_TYPES, help: "Only items of this type" },
    text: { type: "text", value: "words", help: "Only items that hold these words" },
    ...PUBLIC_KEY_FLAG
  },
  run: Effect.fnUntraced(function* ([location = ".", ...words], { type, text = "", ...flags }) {
    const items = yield* readLibrary(location, flags, (library) =>
      withClipBytes(library, library.list({ type, text: [...words, text].join(" ") }))
    )
    const rows = items.map(({ id, type, name, bytes: own = {}, bytesWithClips: bytes = own, tags = [] }) => [
      id,
      type,
      name,
      ...TIERS.map((tier) => (bytes[tier] === undefined ? "-" : showSize(bytes[tier]))),
      tags.join(", ")
    ])
    const lines = rows.length > 0 ? columns([["id", "type", "name", ...TIERS, "tags"], ...rows]) : []
    const cast = items.filter(({ type }) => type === "character")
    const unread = cast.filter(({ bytesWithClips }) => !bytesWithClips).map(({ id }) => id)
    const but = unread.length > 0 ? `, except where it cannot be read: ${unread.join(", ")}` : ""
    const note = cast.length > 0 ? ` A character's size includes its clips${but}.` : ""
    return { result: { items }, text: [...lines, `${count(items.length, "item")}.${note}`].join("\n") }
  })
})
