import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { ashfoxJson, folderOf } from "../support/cli.ts"
import { expectSameModel, expectValidGlb } from "../support/gltf-check.ts"
import { corpusFiles, corpusPath, describeWith } from "../support/needs.ts"

const MODEL = /\.(gltf|glb)$/i
const SOUND = /\.(wav|ogg)$/i
const WARNINGS = { level: ["gltf.uri-repaired"], wav: ["wav.alignment"] }

describeWith("corpus", "real folders build and verify", () => {
  it.concurrent.each([
    ["game", "wav", 4],
    ["gltf", "wav", 0],
    ["characters", "wav", 0],
    ["level", "wav", 6],
    ["png", "wav", 162],
    ["wav", "wav", 0],
    ["wav", "ogg", 0]
  ])("%s, with --audio %s", async (folder, audio, sprites) => {
    const out = folderOf()
    const { status, diagnostics } = await ashfoxJson([
      "build",
      corpusPath(folder),
      "--out",
      out,
      "--archive",
      "--audio",
      audio
    ])
    const codes = diagnostics.map(({ code }) => code).filter((code) => audio === "wav" || !code.startsWith("audio."))
    expect([status, codes]).toEqual([0, WARNINGS[folder] ?? []])
    expect((await ashfoxJson(["verify", join(out, "assets.zip")])).diagnostics).toEqual([])
    const { assets } = (await ashfoxJson(["verify", out])).result.manifest

    const ofKind = (wanted: string) => assets.filter(({ kind }) => kind === wanted)
    const sourcesOf = (kind: string) => ofKind(kind).map(({ id }) => `${folder}/${id}`)
    expect([sourcesOf("model"), sourcesOf("sound")]).toEqual([corpusFiles(folder, MODEL), corpusFiles(folder, SOUND)])
    expect(ofKind("sprite")).toHaveLength(sprites)
    const keptWav = diagnostics.filter(({ code }) => code === "audio.kept-wav").map(({ file }) => file)
    for (const { id, codec } of ofKind("sound")) {
      expect(codec, id).toBe(id.endsWith(".ogg") ? "ogg" : keptWav.includes(id) ? "wav" : audio)
    }
    for (const { id, model } of ofKind("model")) {
      const glb = readFileSync(join(out, model))
      await expectValidGlb(glb)
      await expectSameModel(corpusPath(folder, id), glb)
    }
  })
})
