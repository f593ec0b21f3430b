import { describe, expect, it } from "vitest"
import { cube, modelOf, short } from "../../support/model-sources.ts"

/** One letter for each step of the palette in `short`: digits for grey, a to e for red, and # for its single colour. */
const LETTERS = new Map([
  ...[0, 1, 2, 3, 4].flatMap((step) => [
    [0x202020 * step, `${step}`] as const,
    [0x100000 + 0x200000 * step, "abcde"[step]] as const
  ]),
  [0xff, "#"]
])

const read = ({ width, pixels }, area) =>
  Array.from({ length: area.height }, (_, y) =>
    Array.from({ length: area.width }, (_, x) => {
      const at = 4 * ((area.y + y) * width + area.x + x)
      return pixels[at + 3] === 0
        ? " "
        : (LETTERS.get((pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2]) ?? "?")
    }).join("")
  )

const faces = (size: string, paint: string, texture = "", name = "c") => {
  const { textures, bones } = modelOf(short(cube(name, "0, 0, 0", size, paint), texture))
  return Object.fromEntries(
    Object.entries(bones[0].cubes[0].faces).map(([side, { uv }]) => [side, read(textures[0].bitmap, uv)])
  )
}

const flat = (size: string, paint: string, texture = "") => {
  const plane = `plane p { origin = (0, 0, 0); size = (${size}); u-axis = (1, 0, 0); v-axis = (0, 1, 0); fill = grey; ${paint} }`
  const { textures, bones } = modelOf(short(plane, texture))
  return read(textures[0].bitmap, bones[0].planes[0].uv)
}

const all = (sides: Record<string, string[]>) => Object.values(sides).flat().join("")
const kinds = (rows: string[]) => [...new Set(rows.join(""))].sort().join("")
const blotch = (density: number, scale = "3, 3, 3", phase = 1) =>
  `pattern blotch { paint = red; scale = (${scale}); density = ${density}; phase = ${phase} }`
const GRAIN = "grain clustered { seed = 1 }"
const HOOK = 'stamp s { pixels = "dr/d."; d = dot; r = red }'

describe("stamps", () => {
  it.each([
    ["at = (1, 0)", ["2#c2", "2#22", "2222", "2222"]],
    ["anchor = center; offset = (0, 0); flip = x", ["2222", "2c#2", "22#2", "2222"]],
    ["anchor = bottom_right; offset = (0, 0); flip = y", ["2222", "2222", "22#2", "22#c"]],
    ["anchor = left; offset = (0, 1); flip = xy", ["2222", "2222", "2#22", "c#22"]],
    ["anchor = top; offset = (-1, 0)", ["#c22", "#222", "2222", "2222"]]
  ])("%s", (placement, rows) => {
    expect(flat("4, 4", `stamp s { ${placement} }`, HOOK)).toEqual(rows)
    expect(faces("2, 4, 4", `face east { stamp s { ${placement} } }`, HOOK).east).toEqual(rows)
  })

  it("paints later stamps over earlier ones, and masks them all", () => {
    expect(flat("3, 2", "coverage = 011111; stamp s { at = (0, 0) } stamp s { at = (1, 0) }", HOOK)).toEqual([
      " #c",
      "##2"
    ])
  })

  it("keeps tone off its cells, and with protect off its whole rectangle", () => {
    const top = (more: string) =>
      faces("5, 1, 4", `face up { stamp s { at = (1, 1); ${more} } }`, `${HOOK} tone voxel;`).up
    expect(top("")).toEqual(["44444", "4#c44", "4#444", "44444"])
    expect(top("protect = 0")).toEqual(["44444", "4#c44", "4#244", "44444"])
    expect(top("protect = 1")).toEqual(["22224", "2#c24", "2#224", "22224"])
  })

  it("keeps grain off them too", () => {
    const rows = flat("12, 12", "stamp s { at = (5, 5); protect = 4 }", `${HOOK} ${GRAIN}`)
    expect(kinds(rows.slice(1, 11).map((row) => row.slice(1, 11)))).toBe("#2c")
    expect(kinds(rows).length).toBeGreaterThan(3)
  })
})

describe("tone and grain", () => {
  it("lights the top and shades the bottom", () => {
    const { up, down, ...rest } = faces("3, 3, 3", "", "tone voxel;")
    expect([kinds(up), kinds(down), kinds([all(rest)])]).toEqual(["4", "0", "2"])
  })

  it("rounds the halves of a ramp's midpoints up", () => {
    const source = short(cube("c", "0, 0, 0", "16, 16, 16"), GRAIN).replace("#000000, #404040", "#010203, #404040")
    const { pixels } = modelOf(source).textures[0].bitmap
    expect(Buffer.from(pixels).toString("hex").match(/.{8}/g)).toContain("212122ff")
  })

  it("keeps toned faces to their three steps, and tiny faces plain", () => {
    const { up, down, north } = faces("32, 32, 32", "", `tone voxel; ${GRAIN}`)
    expect([kinds(up), kinds(down), kinds(north)]).toEqual(["234", "012", "01234"])
    expect(kinds([all(faces("2, 2, 2", "", GRAIN))])).toBe("2")
    expect(faces("2, 2, 2", "", `tone voxel; ${GRAIN}`).up).toEqual(["44", "44"])
  })

  it("mottles in small clumps, mostly one step apart", () => {
    const rows = flat("96, 96", "", GRAIN)
    const jumps = rows
      .flatMap((row) => [...row.slice(1)].map((step, x) => Math.abs(Number(step) - Number(row[x]))))
      .filter(Boolean)
    const meanRun = (96 * 96) / (jumps.length + 96)
    expect(meanRun).toBeGreaterThan(2)
    expect(meanRun).toBeLessThan(5)
    expect(jumps.filter((jump) => jump === 1).length / jumps.length).toBeGreaterThan(0.75)
  })

  it("differs by seed and by chart, but not by place in the atlas", () => {
    const first = faces("8, 8, 8", "", GRAIN)
    expect(faces("8, 8, 8", "", "grain clustered { seed = 2 }")).not.toEqual(first)
    expect(faces("8, 8, 8", "", GRAIN, "other")).not.toEqual(first)
    const at = (x: number, y: number) => {
      const user = "cube c { origin = (0, 0, 0); size = (8, 8, 8); surface = t.k }"
      const { bitmap } = modelOf(
        short(user, `${GRAIN} chart k box { origin = (${x}, ${y}); fill = grey; ${blotch(0.4)} }`)
      ).textures[0]
      return read(bitmap, { x, y, width: 32, height: 16 })
    }
    expect(at(7, 21)).toEqual(at(0, 0))
    expect(at(0, 0)[0].slice(0, 8)).toBe("22222222")
  })

  it("changes no texel's role", () => {
    const roles = (texture: string) =>
      all(faces("9, 7, 5", blotch(0.5), texture))
        .replace(/\d/g, "g")
        .replace(/[a-e]/g, "r")
    expect(roles(`tone voxel; ${GRAIN}`)).toBe(roles(""))
  })
})

describe("blotches", () => {
  it.each(["1, 1, 1", "3, 3, 3", "128, 2, 128"])(
    "of scale %s go from nothing to everything, and only ever grow",
    (scale) => {
      const stages = [0, 0.1, 0.3, 0.5, 0.9, 1].map((density) => all(faces("12, 10, 8", blotch(density, scale))))
      expect([kinds([stages[0]]), kinds([stages[5]])]).toEqual(["2", "c"])
      for (const [index, stage] of stages.slice(1).entries()) {
        expect([...stages[index]].every((letter, at) => letter === "2" || stage[at] === "c")).toBe(true)
      }
    }
  )

  it.each([0.1, 0.3, 0.6])("cover about the share %d", (density) => {
    const texels = all(faces("40, 40, 40", blotch(density)))
    expect(Math.abs(texels.replaceAll("2", "").length / texels.length - density)).toBeLessThan(0.08)
  })

  it("stretch along the cube's axes, carry on around edges, and follow their phase", () => {
    const { north, east } = faces("24, 24, 24", blotch(0.4, "2, 12, 2"))
    const changes = (lines: string[]) => lines.join(" ").match(/2(?=c)|c(?=2)/g)!.length
    const columns = [...north[0]].map((_, x) => north.map((row) => row[x]).join(""))
    expect(changes(north)).toBeGreaterThan(3 * changes(columns))
    expect(east.map((row) => row.at(-1)).join("")).toBe(columns[0])
    expect(faces("24, 24, 24", blotch(0.4, "2, 12, 2", 2)).north).not.toEqual(north)
  })

  it("stay on the face that they are written in", () => {
    const { west, ...rest } = faces("3, 3, 3", `face west { ${blotch(1)} }`)
    expect([kinds(west), kinds([all(rest)])]).toEqual(["c", "2"])
  })
})
