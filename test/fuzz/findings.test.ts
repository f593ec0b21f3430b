/** What the fuzzer found, and others of each kind, as the smallest inputs that show them. */
import { describe, expect, it, vi } from "vitest"
import { inspectSound } from "../../src/domain/audio/inspect.ts"
import { readOggStreams, writeOggPage } from "../../src/domain/audio/ogg-pages.ts"
import { bake } from "../../src/domain/blockbench/curves.ts"
import { validateCatalog } from "../../src/domain/library/catalog-check.ts"
import { checkItem } from "../../src/domain/library/item-check.ts"
import { authorClips } from "../../src/domain/library/tools/cast/authored.ts"
import { parseDocument } from "../../src/domain/scene/document.ts"
import { expandScene } from "../../src/domain/scene/expand.ts"
import { parseWorkspace } from "../../src/domain/workspace/parse.ts"
import { importModel, messagesOf, richSource } from "../support/gltf-sources.ts"
import { libraryOf, materialDraft } from "../support/library.ts"
import { clip, decode, key, project } from "../unit/blockbench/projects.ts"
import { golden, jsonBytes } from "./target.ts"
import { checkBuiltModel } from "./targets/outputs.ts"

vi.mock("../../src/domain/blockbench/curves.ts", { spy: true })

const times = <A>(length: number, make: (nth: number) => A): A[] => Array.from({ length }, (_, nth) => make(nth))

describe("Ogg", () => {
  const [pages] = readOggStreams(golden(/sawtooth\.ogg$/)[0])
  const messagesWith = (at: number, changes: object) =>
    messagesOf(inspectSound(Buffer.concat(pages.with(at, { ...pages.at(at)!, ...changes }).map(writeOggPage))))

  // The exponents of the long and the short block. Small ones gave a sound of 1.5 frames.
  it.each([0x00, 0x11, 0xb5, 0x8b, 0xe8])("refuses the Vorbis block sizes %i", (sizes) => {
    expect(messagesWith(0, { body: new Uint8Array(pages[0].body).with(28, sizes) })).toEqual([
      "ogg.invalid: The Ogg file is damaged: its Vorbis block sizes are not from 64 to 8192."
    ])
  })

  it("refuses a length that a manifest cannot hold", () => {
    expect(messagesWith(-1, { granule: 2 ** 60 })).toEqual([
      "ogg.invalid: The Ogg file is damaged: its last page gives an impossible length."
    ])
  })
})

it("refuses a Blockbench project with too many frames before it bakes any", () => {
  const [long] = clip([key("rotation", 0, [0, 0, 0]), key("rotation", 1000, [90, 0, 0])], { length: 1000 }).animations
  const animations = times(60, (nth) => ({ ...long, name: `walk${nth}` }))
  expect(messagesOf(decode(project({ animations })))).toEqual([
    'bbmodel.limit: With the clip "walk50", the tracks have over 2,000,000 frames in all.'
  ])
  expect(bake).not.toHaveBeenCalled()
  decode(project(clip([key("rotation", 0, [0, 0, 0])])))
  expect(bake).toHaveBeenCalledOnce()
})

it.each(["offset", "byteLength"])("reports a catalog whose index has an object for its %s", (key) => {
  const { catalog } = libraryOf([materialDraft("wall")])
  catalog.packages["mat-wall"].index[key] = { toString: 0 }
  expect(validateCatalog(catalog).map(({ message }) => message)).toEqual([
    `"packages.mat-wall.index.${key}" must be a number, but is an object.`
  ])
})

describe("an authored clip", () => {
  const author = (duration: number, value: number[]) => {
    const bytes = jsonBytes({ duration, bones: { Hip: { position: [{ time: 0, value }] } } })
    return authorClips(importModel(richSource().glb()).value!, ["Hip"], [{ file: "wave.json", bytes }])
  }

  it("is refused with a value that overflows a 32-bit float", () => {
    expect(messagesOf(author(1, [0, 1e39, 0]))).toEqual([
      'library.clip: "bones.Hip.position[0].value[1]" must be a value between -1000000000 and 1000000000, but is 1e+39.'
    ])
  })

  it.each([
    [1e-46, 1],
    [100.000001, 3001]
  ])("of %d s has %i keys, at times that rise as 32-bit floats", async (duration, keys) => {
    const { model } = author(duration, [0, 1, 0]).value!
    expect(model.json.accessors![model.json.animations![0].samplers[0].input].count).toBe(keys)
    await checkBuiltModel(model)
  })
})

describe("of many faults among many names, all are reported and the first 20 get a hint", () => {
  const MANY = 300
  const expectRationed = (faults: readonly { message: string; hint?: string }[], last: string) => {
    expect(faults.map(({ hint }) => hint)).toEqual(
      times(MANY, (nth) => (nth < 20 ? `Did you mean "thing${nth}"?` : undefined))
    )
    expect(faults.at(-1)!.message).toBe(last)
  }

  it("in a workspace", () => {
    const exports = times(MANY, (nth) => ({ name: `thing${nth}`, file: "a.png" }))
    const assets = times(MANY, (nth) => ({ source: `thingy${nth}` }))
    const settings = { format: "ashfox-workspace", version: 2, exports, packs: [{ name: "game", assets }] }
    expectRationed(parseWorkspace(jsonBytes(settings)).diagnostics, 'There is no export named "thingy299".')
  })

  it("in a scene", () => {
    const documentOf = (nodes: object[]) => parseDocument(jsonBytes({ version: 1, nodes }), "prefab").value!.document
    const [outer, inner] = ["@assets/a.prefab.yaml", "@assets/b.prefab.yaml"]
    const documents = new Map([
      [outer, documentOf([{ prefab: inner, overrides: times(MANY, (nth) => ({ node: `thingy${nth}` })) }])],
      [inner, documentOf(times(MANY, (nth) => ({ name: `thing${nth}` })))]
    ])
    expectRationed(expandScene(documents, outer).diagnostics, '"@assets/b.prefab.yaml" has no node "thingy299".')
  })

  it("in a library's item", () => {
    const states = Object.fromEntries(times(MANY, (nth) => [`thing${nth}`, { clip: "a", next: `thingy${nth}` }]))
    const item = { id: "fox", type: "character", name: "Fox", kind: "animal", parts: [{ id: "hat" }] }
    expectRationed(
      checkItem({ ...item, graph: { initial: "thing0", states } }).problems,
      '"graph.states.thing299.next" is "thingy299", which is not a state.'
    )
  })
})
