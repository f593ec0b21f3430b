import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { FileSystem, FileSystemError } from "../../../src/ports/file-system.ts"
import { exrOf } from "../../support/hdr.ts"
import { importProject } from "../../support/imports.ts"
import { intercept } from "../../support/projects.ts"

const SKY = "@assets/out/sky.environment.yaml"
const DEAD = Effect.fail(new FileSystemError({ reason: "failed", path: "", message: "Killed." }))

it("an import that is killed at any rename loses no edit, and the next one completes it", async () => {
  const edited = async () => {
    const project = importProject({ "sky.exr": exrOf() })
    await project.import("sky.exr")
    project.write(SKY, project.text(SKY).replace("intensity: 1", "intensity: 3"))
    project.write("sky.exr", exrOf({ value: () => 2 }))
    return project
  }
  const untroubled = await edited()
  await untroubled.import("sky.exr")
  expect(untroubled.yaml(SKY).intensity).toBe(3)

  for (let nth = 0; nth < 10; nth++) {
    const project = await edited()
    let isDead = false
    const kill = intercept(FileSystem, (method, args, call) => {
      if (isDead) return DEAD
      isDead = method === "renameMany" && args[0].length > nth
      return isDead ? Effect.andThen(call(args[0].slice(0, nth)), DEAD) : call(...args)
    })
    expect((await project.import("sky.exr", {}, kill)).errors, `rename ${nth}`).toBeDefined()
    expect((await project.import("sky.exr")).errors, `rename ${nth}`).toBeUndefined()
    expect(project.state(), `rename ${nth}`).toEqual(untroubled.state())
  }
})
