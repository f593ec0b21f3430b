/** Projects of authored files, and their bundles. */
import { renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { SphereGeometry } from "three"
import { expect } from "vitest"
import { ashfoxJson, folderOf, readTree } from "../../support/cli.ts"
import { sketch } from "./sources.ts"

export const inProject = async (cwd: string, ...args: string[]) =>
  expect(await ashfoxJson(args, { cwd })).toMatchObject({ ok: true })

/** The files of a bundle that was moved away from where it was made. */
export const movedBundle = async (project: string, ...entries: string[]) => {
  const [made, moved] = [folderOf(), join(folderOf(), "moved")]
  await inProject(project, "bundle", ...entries, "--out", join(made, "bundle"))
  renameSync(join(made, "bundle"), moved)
  rmSync(made, { recursive: true })
  return readTree(moved)
}

/** Of radius 1. */
export const ball = () => {
  const { json, accessor, mesh, glb } = sketch()
  const { attributes, index } = new SphereGeometry(1, 48, 24)
  const POSITION = accessor(attributes.position.array, "VEC3", { min: [-1, -1, -1], max: [1, 1, 1] })
  const NORMAL = accessor(attributes.normal.array, "VEC3")
  json.nodes = [{ mesh: mesh({ attributes: { POSITION, NORMAL }, indices: accessor(index!.array, "SCALAR") }) }]
  return glb()
}

/** JSON is YAML. */
export const yaml = (value: object) => JSON.stringify({ version: 1, ...value })
