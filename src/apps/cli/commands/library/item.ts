import * as Effect from "effect/Effect"
import { defineCommand } from "../../command.ts"
import { readLibrary, TIER_FLAG } from "./reading.ts"

export const command = defineCommand({
  usage: [["[library or URL] <id>", "Prints the item's description, checked against the catalog."]],
  arity: [1, 2],
  flags: TIER_FLAG,
  run: Effect.fnUntraced(function* (args, { tier }) {
    const [location, id] = args.length === 1 ? [".", args[0]] : args
    const item = yield* readLibrary(location, tier, (library) => library.item(id))
    return { result: item, text: JSON.stringify(item, null, 2) }
  })
})
