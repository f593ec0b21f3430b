/**
 * `0.2/library` is a signed library that expires, with samplers, a specular material and a prop, as that release made it
 * in steps. `front` holds its catalog alone, `art` pins an item through that, and `ended` has the `ids.json` of a later
 * run that ended the signature and the expiry.
 */
import { copyFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { AssetLibrary, createStore } from "../../src/entries/runtime-node.ts"
import { ashfoxJson } from "../support/cli.ts"
import { pixelAt, readPng } from "../support/textures.ts"
import { checkOut, SAMPLES } from "./samples.ts"

const KEY = join(SAMPLES, "library/library.pub")

it("a library verifies with its key, and gives its samplers, its specular look and its prop", async () => {
  const { run, at } = checkOut("../0.2/library")
  copyFileSync(KEY, at("library.pub"))
  expect((await run("verify out --public-key library.pub")).signature).toBe("trusted")
  const options = { store: createStore({ cache: false }), publicKeys: [readFileSync(KEY, "utf8")] }
  const library = await new AssetLibrary(options).open(at("out"))
  const samplers = { baseColor: { wrapS: "mirror", wrapT: "clamp", magFilter: "nearest" } }
  expect(await Promise.all(library.list().map(({ id }) => library.item(id)))).toMatchObject([
    { id: "gloss", samplers, specular: { color: [1, 0.5, 0.25], intensity: 0.5 } },
    { id: "gloss-maps", samplers },
    { id: "wall", type: "prop", name: "Garden wall", tags: ["stone"], size: [1, 1, 0.125] }
  ])
  const tint = await library.file((await library.item("gloss")).maps.specularColor)
  expect(pixelAt(readPng(await tint.read()), 0, 0)).toEqual([200, 100, 50, 255])
  expect(Buffer.from(await library.bytes("wall")).toString("latin1", 0, 4)).toBe("glTF")
})

it("its staging folder builds again, and its ids.json holds the team to the expiry", async () => {
  const { run, attempt } = checkOut("../0.2/library")
  expect((await attempt("library build --out new")).diagnostics).toMatchObject([{ code: "library.expiry" }])
  const { catalog } = await run("library build --out out --expires 2999-01-01")
  expect([catalog.id, ...Object.keys(catalog.assets)]).toEqual(["5023dc8f70b61f34", "gloss", "gloss-maps", "wall"])
})

it("an ids.json that has ended both asks for no key or expiry, and still skips a prop", async () => {
  const { cwd, at } = checkOut("../0.2/library")
  copyFileSync(at("ended/ids.json"), at("ids.json"))
  const { diagnostics, result } = await ashfoxJson("library make --from exports --out new".split(" "), { cwd })
  expect([diagnostics, Object.keys(result.catalog.assets)]).toEqual([[], ["gloss", "gloss-maps", "wall"]])
})

it("a lock file finds packages that lie apart from their catalog", async () => {
  const { run, text } = checkOut("../0.2/library")
  await run("build art --out pack")
  expect(JSON.parse(text("pack/assets.json")).assets).toMatchObject([{ id: "library/wall.glb", kind: "model" }])
})
