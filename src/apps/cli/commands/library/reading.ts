/** `list` and `item` read a library as a game does, so they see what it would. */

import * as Effect from "effect/Effect"
import { count, showSize } from "../../../../domain/base/text/amounts.ts"
import { ITEM_TYPES } from "../../../../domain/deliveries/library/items.ts"
import { TIERS, type Tier } from "../../../../domain/deliveries/library/tiers.ts"
import { AssetLibrary, createStore } from "../../../../entries/runtime-node.ts"
import { fromRuntime } from "../../../pipeline/library/open-catalog.ts"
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
      library.list({ type, text: [...words, text].join(" ") })
    )
    const rows = items.map(({ id, type, name, bytes = {}, tags = [] }) => [
      id,
      type,
      name,
      ...TIERS.map((tier) => (bytes[tier] === undefined ? "-" : showSize(bytes[tier]))),
      tags.join(", ")
    ])
    const lines = rows.length > 0 ? columns([["id", "type", "name", ...TIERS, "tags"], ...rows]) : []
    return { result: { items }, text: [...lines, `${count(items.length, "item")}.`].join("\n") }
  })
})
