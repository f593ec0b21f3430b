import * as Effect from "effect/Effect"
import { ITEM_TYPES } from "../../../../domain/library/items.ts"
import { TIERS } from "../../../../domain/library/tiers.ts"
import { count, showSize } from "../../../../domain/text/amounts.ts"
import { defineCommand } from "../../command.ts"
import { PUBLIC_KEY_FLAG } from "../../key-flag.ts"
import { columns } from "../../table.ts"
import { readLibrary } from "./reading.ts"

export const command = defineCommand({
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
