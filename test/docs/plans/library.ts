import { expect } from "vitest"
import { triangle } from "../../support/gltf-sources.ts"
import { pngOf } from "../../support/images.ts"
import { figure, level, libraryAt } from "../../support/library-exports.ts"
import { serve } from "../../support/server.ts"
import { character, readGlb, studioLibrary, under } from "../fixtures.ts"
import { blockOf } from "../markdown.ts"
import type { Plan } from "../plan.ts"
import type { Project } from "../project.ts"

const make = async ({ run, read }: Project) => {
  await run("ashfox library make --from exports --out library")
  return libraryAt((path) => read(`library/${path}`))
}

const knight = () => character(["Idle", "Walk", "T-Pose"], { arm: "upperarm.r" })

/** What library-runtime.md opens. */
const openedLibrary = async ({ servers }: Project) => {
  const { files, publicKey } = await studioLibrary()
  servers["https://assets.example.com/"] = (await serve(under("library", files))).url
  return `const STUDIO_KEY = ${JSON.stringify(publicKey)}`
}

export const LIBRARY: Plan[] = [
  {
    page: "docs/guides/make-a-library.md",
    files: () => ({ "exports/oak_albedo.png": pngOf(8, 8) }),
    steps: {
      "library list": async ({ shell, json, read }) => {
        expect((await shell())[1]).toMatch(/\boak\b/)
        expect(json("ids.json").materials).toHaveProperty("oak")
        expect(String(read("library/index.html"))).toContain("previews/oak.webp")
      },
      "library keygen": async ({ shell, json, read }) => {
        await shell()
        expect(json("library/catalog.json").signature.algorithm).toBe("ed25519")
        expect(String(read("library.pub"))).toContain("BEGIN PUBLIC KEY")
      }
    }
  },
  {
    page: "docs/guides/take-from-a-library.md",
    files: async () => ({
      "exports/knight.glb": await knight(),
      "exports/crate.glb": triangle().glb(),
      "exports/oak_albedo.png": pngOf(8, 8)
    }),
    steps: {
      "ashfox build": async ({ shell, json, project }) => {
        await make(project)
        await shell()
        const { assets } = json("pack/assets.json")
        expect(assets.map(({ id }) => id)).toEqual([
          "library/crate.glb",
          "library/knight.glb",
          "library/oak/baseColor.png"
        ])
        expect(assets[1].clips.map(({ name }) => name)).toContain("Walk")
      },
      "--drop": async ({ shell, json, write, project }) => {
        const before = json("art/ashfox-lock.json").items
        write({ "exports/oak_albedo.png": pngOf(8, 8, 5) })
        await make(project)
        await shell()
        const { items } = json("art/ashfox-lock.json")
        expect([Object.keys(items), items.knight, items.oak.serial]).toEqual([["knight", "oak"], before.knight, 2])
      }
    }
  },
  {
    page: "docs/formats/ids-json.md",
    files: async () => ({
      "exports/Knight.glb": await knight(),
      "exports/parts/legs.glb": await figure({ span: [0, 1] }),
      "exports/parts/torso.glb": await figure({ span: [1, 1.8] }),
      "exports/parts/helmet.glb": await figure({ span: [1.8, 2] }),
      "exports/town.glb": await level({ name: "M_Brick", colour: pngOf(8, 8) }),
      "clips/wave.json": blockOf("docs/formats/ids-json.md", '"bones"').text
    }),
    steps: {
      authoredClips: async ({ text, write, project }) => {
        write({ "ids.json": text })
        const { item, catalog } = await make(project)
        expect(catalog().tiers).toEqual({ desktop: 2048, mobile: 1024, low: 256 })
        expect(item("knight")).toMatchObject({
          skeleton: "humanoid",
          movement: { walkSpeed: 1.2, runSpeed: 3.5 },
          clips: ["gestures", "knight-clips"]
        })
        expect(item("guard").parts).toEqual([{ id: "legs" }, { id: "torso" }, { id: "helmet", bone: "head" }])
        expect(item("knight-clips").clips.map(({ name }) => name)).toEqual(["Idle", "Walk"])
        expect(item("brick").worldAligned).toEqual({ size: [2, 1] })
      }
    }
  },
  {
    page: "docs/formats/ids-json.md",
    files: async () => ({
      "exports/knight.glb": await knight(),
      "ids.json": { authoredClips: { gestures: { body: "knight", files: ["wave.json"] } } }
    }),
    steps: {
      '"bones"': async ({ text, write, project }) => {
        write({ "wave.json": text })
        const { item, file } = await make(project)
        const { clips, file: path } = item("gestures")
        expect(clips).toEqual([
          { name: "wave", duration: 1, loop: true, notifies: [{ name: "peak", time: 0.5, data: { hand: "right" } }] }
        ])
        const [channel] = (await readGlb(file("gestures", path))).getRoot().listAnimations()[0].listChannels()
        const [times, turns] = [channel.getSampler().getInput(), channel.getSampler().getOutput()]
        expect(channel.getTargetNode().getName()).toBe("upperarm.r")
        expect(turns.getElement(times.getArray().indexOf(0.5), [])[2]).toBeCloseTo(Math.SQRT1_2)
      }
    }
  },
  {
    page: "docs/formats/library.md",
    files: async () => ({ "exports/hero.glb": await character(["Idle", "Walk", "Run", "Wave"]) }),
    steps: {
      '"initial"': async ({ text, write, project }) => {
        write({ "ids.json": { characters: { hero: { sources: ["exports/hero.glb"], graph: JSON.parse(text) } } } })
        expect((await make(project)).item("hero").graph).toEqual(JSON.parse(text))
      },
      "previews/<id>.webp": ({ text, json, has }) => {
        const { sha256 } = Object.values(json("library/catalog.json").packages)[0]
        const paths = text.replace("<hh>", sha256.slice(0, 2)).replace("<sha256>", sha256).replace("<id>", "hero")
        expect(paths.match(/^\S+/gm)!.filter((path) => !has(`library/${path}`))).toEqual([])
      },
      "FerretPackage.validate": async ({ node, tree }) => {
        const [, sound] = Object.entries(tree("library/c"))[0]
        const checked = (bytes: Uint8Array) => node({ before: `const bytes = new Uint8Array([${[...bytes]}])` })
        expect((await checked(sound)).printed).toEqual([])
        const damaged = Buffer.from(sound.toString("latin1").replace('"id":"hero', '"id":"zero'), "latin1")
        expect((await checked(damaged)).printed[0]).toMatch(/^items\/\S+\.json \S/)
      }
    }
  },
  {
    page: "docs/guides/load-from-a-library.md",
    steps: {
      "library.open": async ({ node, project }) => {
        const after = "return [heron.id, new TextDecoder().decode(glb.subarray(0, 4))]"
        expect((await node({ before: await openedLibrary(project), after })).result).toEqual(["heron", "glTF"])
      },
      "library.command": async ({ node, project, text }) => {
        const before = `${await openedLibrary(project)}\n${blockOf("docs/guides/load-from-a-library.md", "library.open").text}`
        const { result } = await node({ before, after: `return ${text}` })
        expect(result).toMatchObject({ ok: true, result: [{ id: "oak", type: "material" }] })
      }
    }
  }
]
