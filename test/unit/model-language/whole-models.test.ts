/** Two models with every field written out, and with positions, texels and angles that were worked out by hand. */
import { describe, expect, it } from "vitest"
import { boundsOf, compile, edit, open, play, round } from "../../support/model-sources.ts"

const AXES = "x = (1, 0, 0); y = (0, 1, 0); z = (0, 0, 1);"
const UPRIGHT = `frame { ${AXES} }`

const SIGNAL = `ashfox-model 1
asset signal {
  export asset signal {
    use Mast as mast { bind paint = tarred; bind frame = Still };
    skeleton = Planted;
    settings { forward = north; density = 16 }
  }
  component Mast {
    geometry {
      bone all {
        plane pennant { size = (4, 2); origin = (1, 14, 0); v-axis = (0u, 1u, 0u); u-axis = (1u, 0u, 0u); surface = paint.pennant }
        cube spar { rotation = (0, 90, 90); pivot = (0, 12, 0); size = (2, 8, 1); origin = (0, 13, 0); surface = paint.spar }
        cube shaft { size = (2, 16, 2); origin = (-1, 0, -1); surface = paint.shaft }
      }
    }
    bind bone all to frame.ground;
    requires surface paint: Timber;
    requires rig frame: Still
  }
  surface tarred: Timber {
    texture sheet {
      tone voxel;
      grain clustered { seed = 5 }
      chart pennant flat { coverage = 11001111; fill = cloth; origin = (16, 0) }
      chart spar box { fill = oak; origin = (8, 0) }
      chart shaft box { fill = oak; origin = (0, 0) }
      palette { cloth = [#401010, #902828, #d86058]; oak = [#302418, #705838, #b09468] }
      background-alpha = 0; background = oak; atlas = (32tx, 32tx)
    }
    material = double
  }
  surface contract Timber {
    chart pennant flat { coverage = binary; height = 2; width = 4 }
    chart spar box { coverage = opaque; height = 9; width = 6 }
    chart shaft box { coverage = opaque; height = 18; width = 8 }
    atlas { height = 32; width = 32 }
    material = double
  }
  skeleton Planted implements Still { bind ground { ${UPRIGHT} } }
  rig contract Still { joint ground { ${UPRIGHT} mirror = none; channels = rotation } ${UPRIGHT} handedness = right }
}`

describe("a prop in one file", () => {
  it("has its bounds in metres, and turns about Z before Y", async () => {
    const { bounds, quads } = await open(SIGNAL)
    expect(bounds().map((corner) => corner.map((units) => units / 16))).toEqual([
      [-0.0625, 0, -0.0625],
      [0.3125, 1, 0.5625]
    ])
    const spar = quads.filter(({ uvs }) => uvs.every(([u]) => u >= 8 && u <= 14) && uvs.some(([u]) => u > 8))
    expect(boundsOf(spar.flatMap(({ corners }) => corners))).toEqual([
      [0, 12, 1],
      [1, 14, 9]
    ])
  })

  it("maps the plane's origin to its chart's bottom-left, and cuts out the mask's zeros", async () => {
    const { quads, texel } = await open(SIGNAL)
    const sides = quads.filter(({ uvs }) => uvs.every(([u]) => u >= 16))
    const atOrigin = sides.map(({ corners, uvs }) => uvs[corners.findIndex((corner) => corner.join() === "1,14,0")])
    expect(atOrigin.map((uv) => uv.map((texels) => texels / 32))).toEqual([
      [0.5, 0.0625],
      [0.5, 0.0625]
    ])
    expect([16, 17, 18, 19].map((x) => texel(x, 0).slice(6))).toEqual(["ff", "ff", "00", "00"])
    expect(texel(31, 31)).toBe("70583800")
  })
})

const CRAWLER = {
  "crawler.ashfox": `ashfox-model 1
    asset crawler {
      export asset crawler {
        connect skeleton.saddle -> load.strap;
        use surface.Pack as load { bind look = surface.mottled; set extent = vec3(8, 6, 6) };
        use surface.Flesh as flesh { bind look = surface.mottled; bind skeleton = anatomy.Crawler };
        motion = anatomy.nod;
        skeleton = anatomy.Lying;
        settings { density = 16; forward = north }
      }
      import "./looks.ashfox" as surface;
      import "./anatomy.ashfox" as anatomy
    }`,
  "anatomy.ashfox": `ashfox-model 1
    module anatomy {
      export motion nod for Crawler {
        track throat.rotation { key 0 = (0, 0, 0) catmullrom; key 1 / 2 = (20, 0, 0) catmullrom; key 1 = (0, 0, 0) catmullrom }
        rest-relative = true; loop = loop; fps = 4; duration = 1
      }
      export skeleton Lying implements Crawler {
        bind throat { ${UPRIGHT} parent-origin = (0, 1, -4) }
        bind belly { frame { ${AXES} origin = (0, 1, 0) } }
      }
      export rig contract Crawler {
        socket saddle: Mount { frame { z = (1, 0, 0); y = (0, 1, 0); x = (0, 0, -1); origin = (0, 1, 1) } capacity = one; joint = belly }
        joint throat { ${UPRIGHT} mirror = none; channels = [rotation]; parent = belly }
        joint belly { ${UPRIGHT} mirror = none; channels = scale; parent = none }
        ${UPRIGHT} handedness = right
      }
      export socket contract Mount { ${UPRIGHT} handedness = right }
      export design Size {
        check narrow = Size.around <= 32px;
        around: texel = texels((Size.belly.z + Size.belly.x) * 2, 1);
        belly: vec3<unit>= (4, 2, 10)
      }
    }`,
  "looks.ashfox": `ashfox-model 1
    module looks {
      import "./anatomy.ashfox" as a;
      export component Pack {
        geometry { bone base { cube bundle { surface = look.pack; size = extent; origin = (0, 0, 0) } } }
        bind socket strap to bone base { frame { ${AXES} origin = (4, 0, 3) } }
        requires surface look: Skin; requires socket strap: a.Mount; param extent: vec3<unit>
      }
      export component Flesh {
        geometry {
          bone front { cube skull { surface = look.skull; size = (6, 4, 3); origin = (-3, 2, -7) } }
          bone under { cube belly { surface = look.belly; size = a.Size.belly; origin = box_origin((0, 0, 0), a.Size.belly, (.5, 0, .5)) } }
        }
        bind bone front to skeleton.throat; bind bone under to skeleton.belly;
        requires surface look: Skin; requires rig skeleton: a.Crawler
      }
      export surface mottled: Skin {
        texture sheet {
          grain clustered { seed = 77 }
          chart skull box {
            face north { stamp face { offset = (0, 1); anchor = top_right; flip = x } stamp face { at = (0, 1) } }
            fill = skin; origin = (0, 24)
          }
          chart pack box { pattern blotch { phase = 3; density = 0.25; scale = (2, 2, 2); paint = skin } fill = leather; origin = (0, 12) }
          chart belly box { fill = skin; origin = (0, 0) }
          stamp face { w = white; b = black; pixels = "wb" }
          palette { leather = (#402010, #885028, #c89860); skin = (#405038, #809868, #c0d0a0); white = #F0F0E0; black = #101018 }
          background-alpha = 255; background = black; atlas = (32, 32)
        }
        material = opaque
      }
      surface contract Skin {
        chart skull box { coverage = opaque; height = 7; width = 18 }
        chart pack box { coverage = opaque; height = 12; width = 28 }
        chart belly box { coverage = opaque; height = 12; width = a.Size.around }
        atlas { height = 32; width = 32 } material = opaque
      }
    }`
}

describe("a creature in three files", () => {
  it("rests where its skeleton and socket put it", async () => {
    const { bounds, node } = await open(CRAWLER)
    expect(bounds().map((corner) => corner.map((units) => units / 16))).toEqual([
      [-0.1875, 0, -0.4375],
      [0.1875, 0.5, 0.3125]
    ])
    expect(["belly", "throat", "load/base"].map((name) => round(node(name).getWorldTranslation()))).toEqual([
      [0, 0.0625, 0],
      [0, 0.125, -0.25],
      [-0.1875, 0.125, 0.3125]
    ])
    expect(round(node("load/base").getWorldRotation())).toEqual(round([0, Math.SQRT1_2, 0, Math.SQRT1_2]))
    expect(bounds("load/base")).toEqual([
      [-3, 2, -3],
      [3, 8, 5]
    ])
  })

  it("stamps both eyes exactly", async () => {
    const { texel } = await open(CRAWLER)
    expect([3, 4, 7, 8].map((x) => texel(x, 28))).toEqual(["f0f0e0ff", "101018ff", "101018ff", "f0f0e0ff"])
  })

  it("has turned 11.25 degrees after a quarter of a second", async () => {
    const angle = (11.25 * Math.PI) / 180
    expect((await play(CRAWLER))(0.25, "throat", [0, 1, 0])).toEqual(
      round([0, 2 + Math.cos(angle), -4 + Math.sin(angle)])
    )
  })

  const faults = (file: keyof typeof CRAWLER, before: string, after: string) =>
    compile({ ...CRAWLER, [file]: edit(CRAWLER[file], [before, after]) }).diagnostics

  it("sees only what a module exports", () => {
    expect(faults("anatomy.ashfox", "export motion", "motion")).toMatchObject([
      {
        code: "model.not-exported",
        file: "crawler.ashfox",
        line: 7,
        column: 18,
        notes: [{ file: "anatomy.ashfox", line: 3 }]
      }
    ])
    expect(faults("anatomy.ashfox", "export design", "design")[0]).toMatchObject({ code: "model.not-exported" })
  })

  it("builds the entry's assembly, whatever assemblies its modules hold", () => {
    const entry = CRAWLER["crawler.ashfox"]
    const spare = edit(entry, ["asset crawler", "module spare"])
    const importing = edit(entry, ["import", 'import "./spare.ashfox" as spare; import'])
    const { value, diagnostics } = compile({ ...CRAWLER, "crawler.ashfox": importing, "spare.ashfox": spare })
    expect(diagnostics).toEqual([])
    expect(value!.bones.map(({ name }) => name)).toEqual(["belly", "throat", "load/base"])
  })

  it("suggests the alias, and the module's nearest name", () => {
    expect(faults("crawler.ashfox", "anatomy.nod", "nod")).toMatchObject([{ hint: 'Did you mean "anatomy.nod"?' }])
    expect(faults("crawler.ashfox", "anatomy.nod", "anatomy.nob")).toMatchObject([{ hint: 'Did you mean "nod"?' }])
    expect(faults("crawler.ashfox", "anatomy.nod", "antomy.nod")).toMatchObject([{ hint: 'Did you mean "anatomy"?' }])
  })

  it("matches contracts by identity, not by shape", () => {
    const twin = edit(
      CRAWLER["looks.ashfox"],
      ["a.Mount", "Mount"],
      ["surface contract", "socket contract Mount {} surface contract"]
    )
    expect(compile({ ...CRAWLER, "looks.ashfox": twin }).diagnostics).toMatchObject([
      { code: "model.contract", message: 'This socket has the contract "Mount", but another "Mount" is needed.' }
    ])
  })

  it.each([
    [
      'import "./anatomy.ashfox" as a;',
      'import "./anatomy.ashfox" as a; import "./anatomy.ashfox" as a;',
      "model.duplicate"
    ],
    ["surface contract", "design a {} surface contract", "model.duplicate"],
    ["param extent", "param a: bool; param extent", "model.duplicate"],
    ["surface contract", 'import "./absent.ashfox" as b; surface contract', "model.import"],
    ["surface contract", "design Unused { check no = 1 > 2; } surface contract", "model.check"],
    ["surface contract", "export asset looks {} surface contract", "model.missing"],
    ["module looks", "asset looks", "model.unit"]
  ])("refuses a module in which %s becomes %s", (before, after, code) => {
    expect(faults("looks.ashfox", before, after)[0]).toMatchObject({ code, file: "looks.ashfox" })
  })
})
