import { expect, it } from "vitest"
import { ashfox, ashfoxJson, folderOf, readTree } from "../support/cli.ts"
import { corpusPath, describeWith } from "../support/needs.ts"
import { errorsInPack, openGlb, readWithFfmpeg } from "../support/textures.ts"

describeWith(["corpus", "ffmpeg"], "real games through the command", () => {
  it("builds `game` with everything on, and alike from an empty cache", async () => {
    const flags = "--encoding optimized --tier low --textures webp --share-textures --atlas sprites --archive".split(
      " "
    )
    const buildTo = (out: string) =>
      ashfoxJson(["build", corpusPath("game"), "--out", out, "--exclude", "**/skybox.png", ...flags], {
        env: { ASHFOX_CACHE_DIR: folderOf() }
      })
    const [out, again] = [folderOf(), folderOf()]
    const [built] = await Promise.all([buildTo(out), buildTo(again)])
    expect(built).toMatchObject({ status: 0, diagnostics: [], stderr: "" })
    for (const target of [out, `${out}/assets.zip`]) expect((await ashfox(["verify", target])).status).toBe(0)

    const files = readTree(out)
    expect(readTree(again)["assets.json"]).toEqual(files["assets.json"])
    const { assets, sharedTextures } = JSON.parse(files["assets.json"].toString())
    expect(sharedTextures.map(({ path }) => readWithFfmpeg(files[path]).width)).toEqual([256])
    expect(assets.filter(({ kind }) => kind === "sprite").map(({ atlas }) => atlas)).toEqual(
      Array(3).fill("atlas:sprites-0")
    )
    const models = assets.filter(({ kind }) => kind === "model")
    expect(models).toHaveLength(15)
    for (const { model } of models) {
      expect(await errorsInPack(files, model)).toEqual([])
      expect(openGlb(files[model]).images.filter(Boolean)).toEqual([])
    }
  })

  it("makes KTX2 without a word from its encoder", async () => {
    const out = folderOf()
    const flags = ["--out", out, "--no-hash", "--tier", "low", "--textures", "ktx2"]
    const built = await ashfoxJson(["build", corpusPath("gltf/ClearcoatWicker"), ...flags])
    expect(built).toMatchObject({ status: 0, diagnostics: [], stderr: "" })
    const { json } = openGlb(Object.entries(readTree(out)).find(([path]) => path.endsWith(".glb"))![1])
    expect(json.images.map(({ mimeType }) => mimeType)).toEqual(Array(4).fill("image/ktx2"))
  })
})
