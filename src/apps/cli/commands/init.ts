import * as Effect from "effect/Effect"
import { joinPath } from "../../../domain/base/path/path.ts"
import { SETTINGS_NAME } from "../../../domain/deliveries/pack/settings/sections.ts"
import { initProject } from "../../pipeline/init.ts"
import { defineCommand } from "../command.ts"
import { showPath } from "../output.ts"
import { table } from "../table.ts"

/** As one word of a command line. Double quotes suit both POSIX shells and Windows. */
const typed = (path: string): string => (/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`)

export const command = defineCommand({
  usage: [
    [
      "<new folder>",
      `Makes a folder with a model, a sprite and a sound as .ashfox text, an ${SETTINGS_NAME} and an AGENTS.md.`
    ],
    ["[folder of art]", `Adds only the ${SETTINGS_NAME}, with settings for the web, and an AGENTS.md if it has none.`]
  ],
  arity: [0, 1],
  flags: {},
  run: ([folder = "."]) =>
    Effect.map(initProject(folder), (result) => {
      const { directory, files, tags } = result
      const shown = typed(showPath(directory))
      const build = `npx ashfox build ${shown} --out public/game-assets`
      const vite = ["npx ashfox docs vite", "Or let Vite build it, with no command of its own"]
      if (files[0] !== SETTINGS_NAME) {
        const capture = `npx ashfox capture ${typed(showPath(joinPath(directory, files[0])))} --output fox.png`
        const tries = table([[capture, "See the model"], [build, "Build all three into a pack"], vite])
        return { result, text: `Made ${showPath(directory)} with ${files.join(", ")}. Try:\n${tries}` }
      }
      const written = files.map((file) => showPath(joinPath(directory, file))).join(" and ")
      const ofTags = tags ? ` The settings say what AssetPack's tags said: ${tags.join(", ")}.` : ""
      const tries = table([
        [`npx ashfox view ${shown}`, "See each asset, with its id"],
        ...(tags ? [["npx ashfox docs from-assetpack", "Read how to move from AssetPack"]] : []),
        [build, "Build the folder into a pack"],
        vite
      ])
      return { result, text: `Wrote ${written}.${ofTags} Try:\n${tries}` }
    })
})
