import { describe, expect, it } from "vitest"
import { describeSkipped } from "../../../src/apps/dev/left.ts"
import { buildFolder } from "../../../src/apps/pipeline/pack/folder.ts"
import { buildFolderWithScenes } from "../../../src/apps/pipeline/scenes/beside.ts"
import { bundle } from "../../../src/apps/pipeline/scenes/bundle.ts"
import { inspectAsset } from "../../../src/apps/pipeline/single/inspect.ts"
import { neededBySettings, twinsAmong } from "../../../src/domain/deliveries/folder/twins.ts"
import { triangle } from "../../support/gltf-sources.ts"
import { buildModel, modelIn, objFiles, stripOf, texelsOf } from "../../support/obj-files.ts"
import { memoryProject, placesOf, texturedGltf } from "../../support/projects.ts"

const idsOf = ({ manifest }) => manifest.assets.map(({ id }) => id)

const redOf = async (project, built, id?: string) => {
  const [texture] = (await modelIn(project, built, id)).listTextures()
  return texture && texelsOf(texture)[0]
}

describe("a texture that is named by a path on the artist's disk", () => {
  it.each([
    ["C:\\Users\\x\\tex\\Wood.PNG", ["far/wood.png"]],
    ["/home/x/wood.png", ["kit/models/b/wood.png", "kit/wood.png"]],
    ["../../../../wood.png", ["kit/tex/wood.png", "wood.png"]],
    ["..\\..\\other\\WOOD.png", ["other/wood.png", "kit/models/wood.png"]],
    ["D:\\art\\oak\\color.png", ["kit/tex/oak/color.png", "kit/tex/ash/color.png", "kit/color.png"]],
    ["D:\\Textures\\color.png", ["kit/color.png", "other/Textures/color.png"]],
    ["old.fbm\\wood.png", ["kit/models/box.fbm/wood.png", "kit/models/axe.fbm/wood.png"]],
    ["file:///C:/old%20wood.png", ["kit/old wood.png"]],
    ["D:\\art\\wood.psd", ["kit/wood.png", "kit/wood.jpg"]]
  ])("%s is found as the first of %j", async (written, paths) => {
    const images = Object.fromEntries(paths.map((path, at) => [path, stripOf([at + 1])]))
    const { material, warnings, ids } = await buildModel({
      ...objFiles("kit/models/box", `map_Kd ${written}`),
      ...images
    })
    expect([texelsOf(material.getBaseColorTexture())[0], warnings]).toEqual([1, []])
    expect(material.getBaseColorTexture().getName()).not.toMatch(/[\\/]/)
    expect(ids).toContain("kit/models/box.obj")
  })

  it.each(["../outside/wood.png", "/outside/wood.png", ".private/wood.png", "wip/wood.png", "dist/wood.png"])(
    "%s is never taken from outside, or from hidden, excluded or built files",
    async (written) => {
      const wood = stripOf([1])
      const project = memoryProject({
        "wood.png": wood,
        ".private/wood.png": wood,
        "wip/wood.png": wood,
        "ui.png": wood
      })
      project.disk.write("/outside/wood.png", wood)
      const build = () => project.run(buildFolder("/project", "/project/dist", { exclude: ["wip"], hash: false }))
      await build()
      project.disk.remove("/project/wood.png")
      for (const [path, text] of Object.entries(objFiles("a", `map_Kd ${written}`)))
        project.disk.write(`/project/${path}`, text)
      const { warnings } = await build()
      expect(warnings).toMatchObject([
        {
          code: "texture.missing",
          file: "a.mtl",
          line: 2,
          message: 'The texture "wood.png" was not found, so the model is built without it.'
        }
      ])
    }
  )

  it("is left out if it is no image", async () => {
    const files = {
      ...objFiles("a", "map_Kd notes.png\nmap_Ke notes.txt"),
      "notes.txt": "private",
      "x/notes.png": "private"
    }
    const { root, warnings } = await buildModel(files)
    expect([root.listTextures(), placesOf(warnings)]).toEqual([[], ["warning texture.unreadable a.mtl"]])
  })

  it("rebuilds its model when it comes, changes, is outdone or goes", async () => {
    const project = memoryProject({ ...objFiles("kit/a", "map_Kd C:\\wood.png"), "far/away/readme.txt": "" })
    const after = async (change: () => void) => {
      change()
      const built = await project.buildFolder()
      return [await redOf(project, built), built.warnings.length]
    }
    const write = (path: string, content) => () => project.disk.write(`/project/${path}`, content)
    expect(await after(() => {})).toEqual([undefined, 1])
    expect(await after(write("far/away/wood.png", stripOf([1])))).toEqual([1, 0])
    expect(await after(write("far/away/wood.png", stripOf([2])))).toEqual([2, 0])
    expect(await after(write("kit/wood.png", stripOf([3])))).toEqual([3, 0])
    expect(await after(write("kit/a.mtl", "newmtl paint\nmap_Kd ../far/away/wood.png"))).toEqual([2, 0])
    expect(await after(write("kit/a.mtl", "newmtl paint\nmap_Kd oak.png"))).toEqual([undefined, 1])
    expect(await after(write("kit/a.mtl", "newmtl paint\nKd 1 1 1"))).toEqual([undefined, 0])
  })

  const FILES = {
    ...objFiles("models/a", "map_Kd C:\\wood.png"),
    "models/wip/wood.png": stripOf([1]),
    "tex/wood.png": stripOf([2])
  }

  it("is found for a bundle and for a lone source as it is for their pack", async () => {
    const project = memoryProject({ ...FILES, "ashfox.json": '{ "exclude": ["models/wip"] }' })
    const built = await project.run(bundle(["@assets/models/a.obj"], "/out", { assets: "/project" }))
    expect(await redOf(project, built)).toBe(2)
    project.disk.write("/project/tex/wood.png", stripOf([2], [2], [2]))
    const { warnings, report } = await project.run(inspectAsset("/project/models/a.obj"))
    expect([warnings, report.textures]).toMatchObject([[], [{ width: 3 }]])
  })

  it("is not found among what a workspace ignores", async () => {
    const workspace = { ignore: ["models/wip/**"], exports: [{ name: "a", file: "models/a.obj" }] }
    const project = memoryProject({ ...FILES, ".ashfoxworkspace": JSON.stringify(workspace) })
    expect((await project.buildWorkspace()).warnings).toEqual([])
    project.disk.remove("/project/tex/wood.png")
    expect(placesOf((await project.buildWorkspace()).warnings)).toEqual(["warning texture.missing models/a.mtl"])
  })
})

describe("a model in several formats", () => {
  it.each([
    ["Models/GLB format/a.glb", "Models/FBX format/a.fbx", "Models/OBJ format/a.obj"],
    ["glTF/Tree.gltf", "FBX/Tree.FBX", "OBJ/tree.obj"],
    ["Assets/gltf/axe.gltf.glb", "Assets/fbx(unity)/axe.fbx", "Assets/fbx/axe.fbx"],
    ["fbx/trees/a.fbx", "fbx(unity)/trees/a.fbx", "obj/trees/a.obj"],
    ["Exports/glTF (Godot)/a.gltf", "Exports/FBX (Unreal Engine)/a.fbx"],
    ["Nature_GLB/a.glb", "NatureFBX/a.fbx", "Nature - OBJ/a.obj"],
    ["a.glb", "a.fbx", "a.obj", "FBX/a.fbx"]
  ])("ships as %s", (winner, ...others) => {
    expect(Object.fromEntries(twinsAmong([...others, winner]))).toEqual(
      Object.fromEntries(others.map((path) => [path, winner]))
    )
  })

  it.each([
    ["trees/big.fbx", "rocks/big.glb"],
    ["trees/fbx/big.fbx", "rocks/gltf/big.glb"],
    ["FBX (trees)/big.fbx", "glTF (rocks)/big.glb"],
    ["objects/big.obj", "big.glb"],
    ["gltf/a.gltf", "glb/a.glb"],
    ["a.vox", "a.obj"]
  ])("is not what %s and %s are", (...paths) => {
    expect(twinsAmong(paths).size).toBe(0)
  })

  const KIT = {
    "glTF/axe.gltf": texturedGltf("steel.png"),
    "glTF/steel.png": stripOf([1]),
    ...objFiles("OBJ/axe", "map_Kd C:\\steel.png\ndisp dents.png"),
    "OBJ/steel.png": stripOf([2]),
    "OBJ/dents.png": stripOf([3]),
    "preview.png": stripOf([4])
  }

  it("ships once, without the others' files, and the summary counts them", async () => {
    const built = await memoryProject({ ...KIT, "OBJ/axe.obj": `${KIT["OBJ/axe.obj"]}f 1 2 99` }).buildFolder()
    expect([idsOf(built), built.warnings]).toEqual([["glTF/axe.gltf", "preview.png"], []])
    expect(describeSkipped(built, "include")).toEqual([
      "Left out 1 duplicate of a model that ships already, with 3 files of textures and materials."
    ])
  })

  it("tells how to ship the scene files that a folder build skips", async () => {
    const scene = { "yard.scene.yaml": "version: 1\nnodes: []\n", "notes.txt": "Mine" }
    expect(describeSkipped(await memoryProject({ "a.png": stripOf([1]), ...scene }).buildFolder(), "include")).toEqual([
      'Skipped 1 scene file. "ashfox bundle" and the Vite plugin ship scenes.',
      "Skipped 1 other file (.txt ×1); include ships them."
    ])
  })

  it.each([[{ include: ["OBJ/*.obj"] }], [{ exclude: ["glTF"] }], [{ groups: { tools: ["OBJ/axe.obj"] } }]])(
    "also ships with %j",
    async (options) => {
      const project = memoryProject(KIT)
      const built = await project.buildFolder(options)
      expect([await redOf(project, built, "OBJ/axe.obj"), built.skipped]).toEqual([2, []])
    }
  )

  it("is needed by a rule for clips that its twin does not match", () => {
    const needs = (clips: string) =>
      neededBySettings({ rules: [{ match: ["hero.glb"], settings: { clips: [clips] } }] })
    expect(["moves/*.fbx", "moves/*"].map((glob) => needs(glob)("moves/run.fbx", "moves/run.glb"))).toEqual([
      true,
      false
    ])
  })

  it("ships beside scenes only if one names it", async () => {
    const project = memoryProject(KIT)
    const build = () => project.run(buildFolderWithScenes("/project", "/out", {}, { assets: "/project" }))
    const fromObj = async () => idsOf(await build()).filter((id) => id.includes("OBJ/"))
    expect(await fromObj()).toEqual([])
    project.disk.write("/project/shop.scene.yaml", 'version: 1\nnodes: [{ name: Axe, model: "@assets/OBJ/axe.obj" }]')
    expect(await fromObj()).toEqual(["@assets/OBJ/axe.obj"])
  })

  it("gives way when a better one comes, and stays out when it is edited", async () => {
    const project = memoryProject(objFiles("axe", ""))
    expect(idsOf(await project.buildFolder())).toEqual(["axe.obj"])
    project.disk.write("/project/axe.glb", triangle().glb())
    expect(await project.buildFolder()).toMatchObject({ left: ["axe.obj"], skipped: ["axe.mtl", "axe.obj"] })
    project.disk.write("/project/axe.obj", `${objFiles("axe", "")["axe.obj"]}f 1 2 3`)
    expect(idsOf(await project.buildFolder())).toEqual(["axe.glb"])
  })
})
