import { expect, it, vi } from "vitest"
import { expectGolden } from "../support/golden.ts"
import { ART, memoryProject, workspaceFiles } from "../support/projects.ts"

// A receipt names the release, which must not thaw the frozen bytes.
vi.mock("../../src/apps/version.ts", async (original) => ({ ...(await original()), VERSION: "0.0.0" }))

it("a folder build's manifest", async () => {
  const project = memoryProject({ ...ART, "界面/hit #1.PNG": ART["sprites/coin.png"] })
  expect((await project.buildFolder({ include: ["*.txt"] })).warnings).toEqual([])
  expectGolden("folder-assets.json", project.disk.read("/out/assets.json"))
})

it("a workspace's manifest, catalog and receipt", async () => {
  const { disk, buildWorkspace } = memoryProject(workspaceFiles())
  const { bundlePath } = await buildWorkspace()
  expectGolden("workspace-assets.json", disk.read(`${bundlePath}/assets/game/game-assets/assets.json`))
  expectGolden("workspace-catalog.json", disk.read(`${bundlePath}/catalog.json`))
  expectGolden("workspace-receipt.json", disk.read(`${bundlePath}/receipt.json`))
})
