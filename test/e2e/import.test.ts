import { expect, it } from "vitest"
import { ashfox, ashfoxJson, folderOf, readTree } from "../support/cli.ts"
import { richSource } from "../support/gltf-sources.ts"
import { exrOf } from "../support/hdr.ts"

it("plans, imports and checks a model and a panorama on a real disk", async () => {
  const cwd = folderOf({ "hat.glb": richSource().glb(), "sky.exr": exrOf() })
  const hat = ["import", "hat.glb", "--to", "@assets/props"]
  expect(String((await ashfox([...hat, "--dry-run"], { cwd })).stdout)).toMatch(
    /^create +@assets\/props\/hat\.prefab\.yaml \(/
  )
  expect(Object.keys(readTree(cwd))).toEqual(["hat.glb", "sky.exr"])
  expect(String((await ashfox(hat, { cwd })).stdout)).toBe("Imported @assets/props/hat.prefab.yaml: 7 files created.\n")
  const sky = await ashfoxJson(["import", "sky.exr", "--to", "@shared/sky", "--shared", "common"], { cwd })
  expect(sky.result).toMatchObject({ kind: "environment", path: "@shared/sky/sky.environment.yaml" })
  expect(JSON.stringify(sky)).not.toContain(cwd)
  expect((await ashfox(["check", "--assets", "assets", "--shared", "common"], { cwd })).status).toBe(0)
})
