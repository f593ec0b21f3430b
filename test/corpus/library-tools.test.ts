import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { NodeIO } from "@gltf-transform/core"
import { beforeAll, expect, it } from "vitest"
import { ashfoxJson, folderOf, readTree } from "../support/cli.ts"
import { CORPUS_EXPORTS, corpusLibrary } from "../support/corpus-library.ts"
import { expectValidGlb } from "../support/gltf-check.ts"
import { keyPair } from "../support/library.ts"
import { changedPackages, libraryAt } from "../support/library-exports.ts"
import { corpusPath, describeWith } from "../support/needs.ts"
import { sha256 } from "../support/projects.ts"

const hashesOf = (folder: string) => Object.entries(readTree(folder)).map(([path, bytes]) => [path, sha256(bytes)])

describeWith("corpus", "the corpus's library", () => {
  let folder
  let library
  beforeAll(async () => {
    folder = await corpusLibrary()
    library = libraryAt((path) => readFileSync(join(folder, path)))
  })

  it("holds each thing once", async () => {
    const idsOf = (type) =>
      Object.entries(library.catalog().assets).flatMap(([id, entry]) => (entry.type === type ? id : []))
    expect(idsOf("character").map((id) => [id, library.item(id).kind, ...library.item(id).clips])).toEqual([
      ["barbarian", "human", "kaykit-adventurers-clips"],
      ["fox", "animal", "fox-clips"],
      ["knight", "human", "kaykit-adventurers-clips"],
      ["mage", "human", "kaykit-adventurers-clips"]
    ])
    expect(idsOf("clips").map((id) => library.item(id).clips.length)).toEqual([3, 76])
    expect(idsOf("material")).toEqual([
      "cement",
      "fabric-mystere",
      "factory-wall",
      "grass",
      "metal-plate-02",
      "sheen-cloth",
      "wood"
    ])
    expect(Object.keys(library.item("wood").variants)).toEqual(["Mango Velvet", "Peacock Velvet"])
    expect(library.item("knight").graph.states.move.blend.map(({ clip }) => clip)).toEqual([
      "Idle",
      "Walking_A",
      "Running_A"
    ])
    const media = Object.keys(library.catalog().packages).flatMap((name) =>
      Object.values(library.filesOf(name)).map(sha256)
    )
    expect(new Set(media).size).toBe(media.length)
    for (const [id, file] of [
      ["knight", "low.glb"],
      ["fox", "mobile.glb"],
      ["fox-clips", "clips.glb"]
    ])
      await expectValidGlb(library.file(id, file))
    expect(await ashfoxJson(["verify", folder, "--public-key", keyPair().publicKey.split("\n")[1]])).toMatchObject({
      ok: true,
      diagnostics: []
    })
  })

  it("gets the low Knight and his clips to a player in a quarter of his export", () => {
    const { "desktop.glb": _desktop, "mobile.glb": _mobile, ...low } = library.filesOf("chr-knight")
    const needed = [...Object.values(low), ...Object.values(library.filesOf("clp-kaykit-adventurers-clips"))]
    const bytes = needed.reduce((sum, file) => sum + file.length, statSync(join(folder, "catalog.json")).size)
    expect(bytes).toBeLessThan(statSync(corpusPath("characters/kaykit-adventurers/Knight.glb")).size / 4)
  })

  it("comes out the same elsewhere, and a new export of the Fox changes only his package", async () => {
    const cwd = folderOf({ "library.key": keyPair().privateKey })
    for (const name of CORPUS_EXPORTS) cpSync(corpusPath(name), join(cwd, basename(name)), { recursive: true })
    cpSync(join(folder, "../cache"), join(cwd, "cache"), { recursive: true })
    const from = CORPUS_EXPORTS.flatMap((name) => ["--from", basename(name)]).concat("--out", "library")
    const make = () =>
      ashfoxJson(["library", "make", ...from, "--sign-key", "library.key"], { cwd, env: { ASHFOX_CACHE_DIR: "cache" } })
    const first = await make()
    expect(hashesOf(join(cwd, "library"))).toEqual(hashesOf(folder))
    expect(readFileSync(join(cwd, "ids.json"))).toEqual(readFileSync(join(folder, "../ids.json")))

    const io = new NodeIO()
    const fox = await io.read(join(cwd, "characters/Fox/glTF-Binary/Fox.glb"))
    fox.getRoot().listMaterials()[0].setRoughnessFactor(0.2)
    writeFileSync(join(cwd, "characters/Fox/glTF-Binary/Fox.glb"), await io.writeBinary(fox))
    await io.write(join(cwd, "characters/Fox/glTF/Fox.gltf"), fox)
    const { catalog } = (await make()).result
    expect([catalog.serial, changedPackages(first.result.catalog, catalog)]).toEqual([2, ["chr-fox"]])
  })
})
