/** A file from a later release is refused with that reason, and nothing is written over it. */
import { describe, expect, it } from "vitest"
import { AssetLibrary, createStore, openPack } from "../../src/entries/runtime-node.ts"
import { readTree } from "../support/cli.ts"
import { checkOut } from "./samples.ts"

const MAKE = "library make --from exports --out out"

/** With a key that this release does not know, which must not be what it complains of. */
const fromTheFuture = (sample: string, file: string) => {
  const copy = checkOut(sample)
  if (file.endsWith(".yaml")) copy.edit(file, "version: 1", "version: 7\nnovelty: 1")
  else if (["ids.json", "clips/nod.json"].includes(file)) copy.edit(file, "{", '{ "version": 7, "novelty": 1,')
  else copy.edit(file, /"version": ?\d/, '"novelty":1,"version":7')
  return copy
}

describe.concurrent("a later version", () => {
  it.each([
    ["workspace", ".ashfoxworkspace", "build"],
    ["workspace", "out/build/current.json", "verify out/build"],
    ["workspace", "out/build/owner.json", "build"],
    ["workspace", "out/build/owner.json", "clean --all"],
    ["pack", "out/assets.json", "verify out"],
    ["pack", "out/.ashfox-owned.json", "build art --out out"],
    ["pack", "out/.ashfox-owned.json", "clean out --all"],
    ["library", "ids.json", MAKE],
    ["library", "clips/nod.json", MAKE],
    ["library", "out/.ashfox-owned.json", MAKE],
    ["library", "out/catalog.json", "verify out"],
    ["scenes", "assets/glade.scene.yaml", "check"],
    ["scenes", "shared/creatures/.snail.prefab.import.json", "import sources/snail.ashfox --to @shared/creatures"]
  ])("of %s/%s stops %s", async (sample, file, line) => {
    const { attempt, cwd } = fromTheFuture(sample, file)
    const before = readTree(cwd)
    const { ok, diagnostics } = await attempt(line)
    const message = expect.stringMatching(/is of version 7, and this Ashfox reads version [12]\.$/)
    expect({ ok, diagnostics }).toMatchObject({ ok: false, diagnostics: [{ message, hint: "Update Ashfox." }] })
    expect(readTree(cwd)).toEqual(before)
  })

  it("of a manifest or a catalog stops a game", async () => {
    const store = createStore({ cache: false })
    const reason = "has version 7, and this runtime reads version 1"
    await expect(openPack(fromTheFuture("pack", "out/assets.json").at("out"), { store })).rejects.toThrow(reason)
    const library = fromTheFuture("library", "out/catalog.json").at("out")
    await expect(new AssetLibrary({ store }).open(library)).rejects.toThrow(reason)
  })
})

it("a new ids.json states its version, and is read again", async () => {
  const { run, text } = checkOut("library")
  await run("library materials --from exports/oak --ids new.json")
  expect(JSON.parse(text("new.json")).version).toBe(1)
  await run("library inventory --from exports/oak --ids new.json")
})
