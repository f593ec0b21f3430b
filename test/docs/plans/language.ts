import { expect } from "vitest"
import { decodeWav } from "../../../src/domain/formats/audio/wav-decode.ts"
import { assetsOf, expectPicture, pictureOf, readGlb } from "../fixtures.ts"
import { blockOf } from "../markdown.ts"
import type { Plan, Step } from "../plan.ts"

/** Builds the page's sources together, and gives the block's own asset with a way to read its files. */
const built = async ({ block, project }: Parameters<Step>[0]) => {
  if (!project.has("pack")) await project.run("ashfox build . --out pack")
  const asset = assetsOf(project, "pack")[block.file!]
  return { asset, files: asset?.files.map(({ path }) => project.read(`pack/${path}`)) }
}

const model =
  (clips: object[], nodes: string[]): Step =>
  async (tools) => {
    const { asset, files } = await built(tools)
    expect(asset.clips).toEqual(clips)
    const found = (await readGlb(files[0])).getRoot().listNodes()
    expect(found.map((node) => node.getName())).toEqual(expect.arrayContaining(nodes))
  }

/** `pixels` gives `rrggbbaa` by `x,y`. */
const sprite =
  (width: number, height: number, pixels: Record<string, string>): Step =>
  async (tools) => {
    const picture = pictureOf((await built(tools)).files[0])
    expect(picture).toMatchObject({ width, height })
    for (const [place, colour] of Object.entries(pixels)) {
      const [x, y] = place.split(",").map(Number)
      expect(picture.data.toString("hex", 4 * (y * width + x), 4 * (y * width + x + 1)), place).toBe(colour)
    }
  }

/** Mono at 48 kHz, with variants that all differ. */
const sound =
  (variants: string[], durationSeconds: number, more = {}): Step =>
  async (tools) => {
    const { asset, files } = await built(tools)
    expect(asset.variants).toMatchObject(
      variants.map((id) => ({ id, durationSeconds, sampleRate: 48_000, channels: 1, ...more }))
    )
    expect(new Set(asset.files.map(({ sha256 }) => sha256)).size).toBe(variants.length)
    expect(decodeWav(files[0]).value!.channels[0].some((sample) => Math.abs(sample) > 0.05)).toBe(true)
  }

const moduleOnly: Step = async (tools) => expect((await built(tools)).asset).toBeUndefined()

const RIG = "ashfox-model 1\nmodule rig { export design Size { side: unit = 8; } }"

const crateWith = (name: string, line: string, alias: string) =>
  blockOf("docs/reference/language-models.md", "asset crate")
    .text.replace("asset crate {", `asset ${name} {\n${line}`)
    .replace("size = (16, 16, 16)", `size = (16, ${alias}.Size.side, 16)`)

export const LANGUAGE: Plan[] = [
  {
    page: "docs/guides/write-assets.md",
    steps: {
      "ashfox init": async ({ shell, project, read }) => {
        await shell()
        const kinds = Object.values(assetsOf(project, "pack")).map(({ kind }) => kind)
        expect(kinds.sort()).toEqual(["model", "sound", "sprite"])
        expect(pictureOf(read("fox.png")).width).toBe(640)
      },
      "as rig": async ({ text, write, run }) => {
        write({ "art/parts/rig.ashfox": RIG, "art/low.ashfox": crateWith("low", text, "rig") })
        expect(JSON.parse(await run("ashfox inspect art/low.ashfox")).bounds.max[1]).toBe(0.5)
      },
      "ashfox docs": async ({ shell, run }) => {
        const [list, page] = await shell()
        expect(list).toMatch(/^The manual is in .*docs\n[\s\S]* guides\/capture +Capture, inspect and export/)
        expect(page).toMatch(/^# [\s\S]*ashfox-model 1/)
        for (const link of ["reference/language-models", "../reference/language-models.md#geometry"]) {
          expect(await run(`ashfox docs "${link}"`)).toBe(page)
        }
        expect(await run("ashfox docs README")).toMatch(/^# The Ashfox manual/)
      }
    }
  },
  {
    page: "docs/guides/workspaces.md",
    steps: {
      '"packages"': async ({ text, write, run, read }) => {
        write({
          "../zoo/.ashfoxworkspace": text,
          "../zoo/kit/quad.ashfox": RIG,
          "../zoo/beasts/wolf.ashfox": crateWith("wolf", 'import "kit/rigs/quad" as quad;', "quad")
        })
        await run("ashfox build ../zoo/.ashfoxworkspace")
        expect((await readGlb(read("../zoo/dist/exports/wolf/current/wolf.glb"))).getRoot().listMeshes()).toHaveLength(
          1
        )
      }
    }
  },
  {
    page: "docs/reference/language-models.md",
    steps: {
      "asset crate": model([], ["root", "root/box"]),
      "asset tower": model([], ["root/wall", "root/steps"]),
      "asset duck": model([{ name: "idle", durationSeconds: 2 }], ["body", "head", "head/mouth"]),
      "ashfox capture": async ({ shell, project }) => {
        await shell()
        expectPicture(project, "duck.png")
      }
    }
  },
  {
    page: "docs/reference/language-motions.md",
    steps: {
      "asset imp": async (tools) => {
        const [walk, jump] = (await readGlb((await built(tools)).files[0])).getRoot().listAnimations()
        expect(walk.getExtras().ashfoxCues).toEqual([0.2, 0.6].map((time) => ({ name: "footstep", time })))
        expect([walk.listChannels().length, jump.listChannels().length]).toEqual([4, 4])
      },
      "ashfox capture": async ({ shell, read }) => {
        await shell()
        expect(pictureOf(read("walk.png")).width).toBe(1280)
      },
      "asset ant": model([{ name: "walk", durationSeconds: 0.5 }], ["body", "right_leg_2/shin"])
    }
  },
  {
    page: "docs/reference/language-copies.md",
    steps: { "asset beetle": model([{ name: "walk", durationSeconds: 0.5 }], ["left_leg_0", "right_leg_2/shin"]) }
  },
  {
    page: "docs/reference/language-values.md",
    steps: {
      "asset pillar": async ({ run }) => {
        expect(JSON.parse(await run("ashfox inspect pillar.ashfox")).summary.size).toEqual([6, 24, 6])
      }
    }
  },
  {
    page: "docs/reference/language-textures.md",
    steps: {
      "asset lantern": async (tools) => {
        const [material] = (await readGlb((await built(tools)).files[0])).getRoot().listMaterials()
        expect(material.getEmissiveFactor()).toEqual([1, 1, 1])
      }
    }
  },
  {
    page: "docs/reference/language-assemblies.md",
    steps: {
      "module frame": moduleOnly,
      "asset sentry": model([{ name: "salute", durationSeconds: 1 }], ["torso", "arm", "staff/shaft/rod"])
    }
  },
  {
    page: "docs/reference/language-sprites.md",
    steps: {
      "sprite heart": sprite(7, 6, { "0,0": "00000000", "1,0": "d8324aff", "1,1": "ffd9deff" }),
      "sprite orb": sprite(8, 8, { "0,0": "00000000", "2,2": "ffffffff" }),
      "module armoury": moduleOnly,
      "sprite shield": sprite(9, 10, { "4,0": "00000000", "1,2": "f0c040ff", "7,2": "f0c040ff", "5,4": "b02838ff" }),
      "ashfox capture": async ({ shell, project }) => {
        await shell()
        expectPicture(project, "shield.png")
      }
    }
  },
  {
    page: "docs/reference/language-sounds.md",
    steps: {
      "sound zap": sound(["main"], 0.25),
      "sound growl": sound(["a", "b"], 0.7),
      "sound knock": sound(["a", "b"], 0.7),
      "sound wind": sound(["main"], 2.5, { playback: { kind: "loop", startFrame: 0, endFrame: 120_000 } })
    }
  }
]
