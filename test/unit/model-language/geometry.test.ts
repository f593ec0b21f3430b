import { describe, expect, it } from "vitest"
import { compile, cube, edit, LAMPLIGHTER, open, PALETTE, round, short } from "../../support/model-sources.ts"

const plane = (more: string, axes = "u-axis = (1, 0, 0); v-axis = (0, 1, 0);") =>
  `plane p { origin = (1, 2, 3); size = (4, 2); fill = grey; ${axes} ${more} }`

/** From each corner of the quad that faces `normal` to its UV. */
const uvsFacing = (quads, normal: number[]) => {
  const { corners, uvs } = quads.find((quad) => quad.normal.join() === normal.join())
  return Object.fromEntries(corners.map((corner, index) => [corner.join(), uvs[index]]))
}

describe("cubes", () => {
  it.each([
    ["up", [0, 1, 0], "0,3,0", [5, 0], "2,3,5", [7, 5], "2,3,0"],
    ["down", [0, -1, 0], "0,0,5", [7, 0], "2,0,0", [9, 5], "2,0,5"],
    ["west", [-1, 0, 0], "0,3,0", [0, 5], "0,0,5", [5, 8], "0,3,5"],
    ["north", [0, 0, -1], "2,3,0", [5, 5], "0,0,0", [7, 8], "0,3,0"],
    ["east", [1, 0, 0], "2,3,5", [7, 5], "2,0,0", [12, 8], "2,3,0"],
    ["south", [0, 0, 1], "0,3,5", [12, 5], "2,0,5", [14, 8], "2,3,5"]
  ])("maps the %s face", async (_, normal, topLeft, from, bottomRight, to, topRight) => {
    const { quads } = await open(short(cube("c", "0, 0, 0", "2, 3, 5", "mirror = true;")))
    expect(uvsFacing(quads, normal)).toMatchObject({ [topLeft]: from, [bottomRight]: to, [topRight]: [to[0], from[1]] })
  })

  it.each([
    [90, "2,3,5"],
    [180, "2,0,5"],
    [270, "0,0,5"]
  ])("turns a face's image clockwise by %i", async (degrees, corner) => {
    const { quads } = await open(short(cube("c", "0, 0, 0", "2, 3, 5", `face south { rotation = ${degrees} }`)))
    expect(uvsFacing(quads, [0, 0, 1])[corner]).toEqual([12, 5])
  })

  it("inflates, then turns about the pivot, then moves by the position", async () => {
    const more =
      "inflate = 0.5; pivot = (1, 0, 0); rotation = (0, 0, 90); position = (10, 0, 0); face up { enabled = false }"
    const { bounds, quads } = await open(short(cube("c", "1, 0, 0", "4, 2, 2", more)))
    expect(bounds()).toEqual([
      [8.5, -0.5, -0.5],
      [11.5, 4.5, 2.5]
    ])
    expect(quads.map(({ normal }) => normal.join()).sort()).toEqual(["0,-1,0", "0,0,-1", "0,0,1", "0,1,0", "1,0,0"])
  })

  it("turns about the model's origin when there is no pivot", async () => {
    const { bounds } = await open(short(cube("c", "4, 0, 0", "1, 1, 1", "rotation = (0, 180, 0)")))
    expect(bounds()).toEqual([
      [-5, 0, -1],
      [-4, 1, 0]
    ])
  })
})

describe("buried faces", () => {
  const A = cube("a", "0, 0, 0", "2, 2, 2")
  it.each([
    ["two that touch", cube("b", "2, 0, 0", "2, 2, 2"), "", 10],
    ["one under a larger one", cube("b", "-1, 2, -1", "4, 1, 4"), "", 11],
    ["one inside another", cube("b", "0.5, 0.5, 0.5", "1, 1, 1"), "", 6],
    ["a face that two cover together", cube("b", "2, 0, 0", "1, 1, 2") + cube("c", "2, 1, 0", "1, 1, 2"), "", 13],
    ["two in one place", cube("b", "0, 0, 0", "2, 2, 2"), "", 12],
    ["a gap", cube("b", "2.01, 0, 0", "2, 2, 2"), "", 12],
    ["a partial cover", cube("b", "2, 0.5, 0", "2, 2, 2"), "", 12],
    ["another bone", `bone other { ${cube("b", "2, 0, 0", "2, 2, 2")} }`, "", 12],
    ["an inflated cover", cube("b", "2, 0, 0", "2, 2, 2", "inflate = 1"), "", 12],
    ["a turned cover", cube("b", "2, 0, 0", "2, 2, 2", "rotation = (1, 0, 0)"), "", 12],
    ["an open cover", cube("b", "2, 0, 0", "2, 2, 2", "face up { enabled = false }"), "", 10],
    ["a material that is not opaque", cube("b", "2, 0, 0", "2, 2, 2"), "material = cutout;", 12]
  ])("%s", async (_, others, texture, count) => {
    expect((await open(short(A + others, texture))).quads).toHaveLength(count)
  })
})

describe("planes", () => {
  it("runs along its axes, and faces their cross product", async () => {
    const { quads, root } = await open(
      short(plane("", "u-axis = (0, 0, -1); v-axis = (0, 1, 0);"), "material = cutout;")
    )
    expect(quads).toHaveLength(1)
    expect(uvsFacing(quads, [1, 0, 0])).toEqual({
      "1,2,3": [0, 2],
      "1,4,3": [0, 0],
      "1,2,-1": [4, 2],
      "1,4,-1": [4, 0]
    })
    expect(
      root.listMaterials().map((item) => [item.getAlphaMode(), item.getAlphaCutoff(), item.getDoubleSided()])
    ).toEqual([["MASK", 0.5, false]])
  })

  it("gets a back with the same texels when its material is double", async () => {
    const { quads } = await open(short(plane("")))
    expect(uvsFacing(quads, [0, 0, -1])).toEqual(uvsFacing(quads, [0, 0, 1]))
  })

  it("takes its position in place of its origin, and reads its pivot in its own axes", async () => {
    const { bounds } = await open(
      short(plane("position = (10, 0, 0); pivot = (1, 2, 3);", "u-axis = (0, 0, -1); v-axis = (0, 1, 0);"))
    )
    expect(bounds()).toEqual([
      [8, 0, 0],
      [8, 2, 4]
    ])
  })

  it("ignores its rotation, and says so", async () => {
    const source = short(plane("rotation = (0, 45, 0);"))
    expect((await open(source)).bounds()).toEqual([
      [1, 2, 3],
      [5, 4, 3]
    ])
    expect(compile(source).diagnostics).toMatchObject([{ severity: "warning", code: "model.ignored" }])
  })
})

const frame = (x: string, y: string, z: string, more = "") => `frame { x = (${x}); y = (${y}); z = (${z}); ${more} }`
const MIRRORED = frame("-1, 0, 0", "0, 1, 0", "0, 0, 1")

/** Two joints, with `body` in the second. */
const rigged = (body: string, { hand = "right", joint = "", base = "", tip = "" } = {}) => `ashfox-model 1 asset a {
  rig contract R { handedness = ${hand}; joint base { channels = scale; ${joint} } joint tip { parent = base; channels = scale; ${joint} } }
  skeleton S implements R { bind base { parent-origin = (1, 0, 0); ${base} } bind tip { parent-origin = (4, 0, 0); ${tip} } }
  surface contract C { material = opaque; chart k box { coverage = opaque } }
  surface s: C { material = opaque; texture t { background = dot; background-alpha = 255; ${PALETTE} chart k box { fill = grey } } }
  component P {
    requires rig r: R; requires surface s: C; bind bone outer to r.tip; bind bone inner to r.base;
    geometry { bone outer { bone inner { locator mark {} } ${body} } }
  }
  export asset a { settings { density = 16; forward = east } skeleton = S; use P as p { bind r = R; bind s = s } }
}`
const BLOCK = "cube c { origin = (6, 0, 0); size = (2, 1, 1); surface = s.k }"

describe("bones", () => {
  it("leaves geometry where it is written, and lets the rig decide parentage", async () => {
    const { bounds, node, place, root } = await open(rigged(BLOCK))
    expect(bounds()).toEqual([
      [6, 0, 0],
      [8, 1, 1]
    ])
    expect(root.listScenes()[0].listChildren()).toEqual([node("base")])
    expect(["tip", "p/outer/inner/mark", "p/outer/c"].map((name) => node(name).getParentNode()!.getName())).toEqual([
      "base",
      "base",
      "tip"
    ])
    expect(place("p/outer/inner/mark")).toEqual([1, 0, 0])
    expect(root.listSkins()).toEqual([])
  })

  it("turns geometry with the frames above it, but sums layout points plainly", async () => {
    const { bounds, place } = await open(rigged(BLOCK, { base: frame("0, 1, 0", "-1, 0, 0", "0, 0, 1") }))
    expect(place("tip")).toEqual([1, 4, 0])
    expect(bounds()).toEqual([
      [0, 5, 0],
      [1, 7, 1]
    ])
  })

  it("writes each left-handed bind as a rotation and a negative x scale", async () => {
    const tip = frame("1, 0, 0", "0, -1, 0", "0, 0, 1")
    const { bounds, node, place } = await open(rigged(BLOCK, { hand: "left", joint: MIRRORED, base: MIRRORED, tip }))
    expect([node("base").getScale(), node("tip").getScale()]).toEqual([
      [-1, 1, 1],
      [-1, 1, 1]
    ])
    expect(round(node("tip").getRotation().map(Math.abs))).toEqual([0, 0, 1, 0])
    expect(place("tip")).toEqual([-3, 0, 0])
    expect(bounds()).toEqual([
      [-6, -1, 0],
      [-4, 0, 1]
    ])
  })

  it("moves a private bone's centre, not its cubes, by its position", async () => {
    const body = (turn: number) =>
      `bone own { pivot = (5, 0, 0); position = (1, 0, 0); rotation = (0, 0, ${turn}); ${BLOCK} locator end { position = (2, 0, 0) } }`
    expect((await open(rigged(body(0)))).bounds()).toEqual([
      [6, 0, 0],
      [8, 1, 1]
    ])
    const { bounds, place } = await open(rigged(body(90)))
    expect(bounds()).toEqual([
      [5, 0, 0],
      [6, 2, 1]
    ])
    expect([place("p/outer/own"), place("p/outer/own/end")]).toEqual([
      [6, 0, 0],
      [6, 2, 0]
    ])
  })

  it("drops what is not visible, yet counts it as a user of its chart", async () => {
    const { root, quads } = await open(
      rigged(`bone own { visible = false; ${BLOCK} } locator gone { visible = false }`)
    )
    expect(root.listNodes().map((node) => node.getName())).toEqual(["base", "tip", "p/outer/inner/mark"])
    expect(quads).toEqual([])
  })

  it("gives the short form a root only where it needs one", async () => {
    const names = async (body: string) => (await open(short(body))).root.listNodes().map((node) => node.getName())
    const box = cube("c", "0, 0, 0", "1, 1, 1")
    expect(await names(`bone a { bone b { ${box} } }`)).toEqual(["a", "b", "b/c"])
    expect(await names(`bone a {} ${box}`)).toEqual(["root", "a", "root/c"])
  })
})

describe("sockets", () => {
  it("chains through a provided socket", async () => {
    const { node, place } = await open(LAMPLIGHTER)
    expect([place("lamp/handle"), place("spare/handle")]).toEqual([
      [3, 1, -1],
      [2, -2, 0]
    ])
    expect(place("spare/handle/flame")).toEqual([3, -0.5, -1])
    expect(node("spare/handle").getParentNode()).toBe(node("lamp/handle"))
  })

  it("joins two left-handed frames without a reflection", async () => {
    const source = edit(
      LAMPLIGHTER,
      ["handedness = right", "handedness = left"],
      ["frame { origin = (1u, -7u, 0u); }", frame("-1, 0, 0", "0, 1, 0", "0, 0, 1", "origin = (1, -7, 0)")],
      ["frame { origin = (1u, 3u, 1u); }", frame("1, 0, 0", "0, 1, 0", "0, 0, -1", "origin = (1, 3, 1)")],
      ["x = (0, 0, -1)", "x = (0, 0, 1)"]
    )
    const { node, place } = await open(source)
    expect(node("lamp/handle").getScale()).toEqual([1, 1, 1])
    expect([place("lamp/handle"), place("lamp/handle/flame")]).toEqual([
      [5, 1, 1],
      [4, 2.5, 0]
    ])
  })
})

it("writes a matte, unfiltered material for each surface", async () => {
  const [opaque] = (await open(short(cube("c", "0, 0, 0", "1, 1, 1")))).root.listMaterials()
  const sampler = opaque.getBaseColorTextureInfo()!
  expect([
    opaque.getMetallicFactor(),
    opaque.getRoughnessFactor(),
    opaque.getAlphaMode(),
    opaque.getDoubleSided()
  ]).toEqual([0, 1, "OPAQUE", false])
  expect([sampler.getMagFilter(), sampler.getMinFilter(), sampler.getWrapS(), sampler.getWrapT()]).toEqual([
    9728, 9728, 10497, 10497
  ])
  const [double] = (await open(short(cube("c", "0, 0, 0", "1, 1, 1"), "material = double;"))).root.listMaterials()
  expect([double.getAlphaMode(), double.getDoubleSided()]).toEqual(["OPAQUE", true])
})
