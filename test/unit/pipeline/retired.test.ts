import { expect, it } from "vitest"
import { clean } from "../../../src/apps/pipeline/clean.ts"
import { pngOf } from "../../support/images.ts"
import { memoryProject } from "../../support/projects.ts"

const workspaceOf = (...names: string[]) =>
  JSON.stringify({ exports: names.map((name) => ({ name, file: `${name}.png`, directory: `dist/${name}` })) })

const withoutGem = async () => {
  const files = { "coin.png": pngOf(1, 1), "gem.png": pngOf(2, 2), ".ashfoxworkspace": workspaceOf("coin", "gem") }
  const project = memoryProject(files)
  await project.buildWorkspace()
  project.disk.write("/project/.ashfoxworkspace", workspaceOf("coin"))
  const left = () => project.disk.list("/project/dist").map(({ name }) => name)
  return { ...project, left }
}

it("a removed export's directory stays while the current bundle has it, and goes after that", async () => {
  const project = await withoutGem()
  await project.run(clean("/project"))
  expect(project.left().sort()).toEqual(["build", "coin", "gem"])
  await project.buildWorkspace()
  await project.run(clean("/project"))
  expect(project.left().sort()).toEqual(["build", "coin"])
})

it("goes with --all", async () => {
  const project = await withoutGem()
  await project.run(clean("/project", { all: true }))
  expect(project.left()).toEqual([])
})

it("keeps what another workspace has delivered to it since", async () => {
  const project = await withoutGem()
  const theirs = `/project/dist/gem/bundles/${"f".repeat(64)}/gem.png`
  project.disk.write(theirs, "theirs")
  await project.run(clean("/project", { all: true }))
  expect(project.disk.list("/project/dist/gem/bundles")).toHaveLength(1)
  expect([theirs, "/project/dist/gem/owner.json"].map((path) => project.disk.stat(path)?.kind)).toEqual([
    "file",
    "file"
  ])
})
