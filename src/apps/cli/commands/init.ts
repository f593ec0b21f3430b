import * as Effect from "effect/Effect"
import { initProject } from "../../pipeline/init.ts"
import { defineCommand } from "../command.ts"
import { showPath } from "../output.ts"
import { table } from "../table.ts"

export const command = defineCommand({
  usage: [["<new folder>", "Makes a folder with a model, a sprite and a sound as .ashfox text."]],
  arity: [1, 1],
  flags: {},
  run: ([folder]) =>
    Effect.map(initProject(folder), (result) => ({
      result,
      text: `Made ${showPath(result.directory)} with ${result.files.join(", ")}. In that folder, try:\n${table([
        [`ashfox capture ${result.files[0]} --output ../fox.png`, "See the model"],
        ["ashfox build . --out dist", "Build all three into a pack"]
      ])}`
    }))
})
