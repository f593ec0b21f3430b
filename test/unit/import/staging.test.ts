import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { FileSystem, FileSystemError } from "../../../src/ports/file-system.ts"
import { floats, richSource, triangle } from "../../support/gltf-sources.ts"
import { exrOf } from "../../support/hdr.ts"
import { pngOf } from "../../support/images.ts"
import { importProject } from "../../support/imports.ts"
import { intercept, placesOf, sha256, texturedGltf } from "../../support/projects.ts"

const PREFAB = "@assets/out/a.prefab.yaml"
const FELT = "@assets/out/a/materials/Felt.material.yaml"

const variant = (change: (json) => void) => {
  const source = richSource()
  change(source.json)
  return source.glb()
}

const afterImport = async () => {
  const project = importProject({ "a.glb": richSource().glb() })
  await project.import("a.glb")
  return project
}

const pathsTo = (action: string, { files }) => files.filter((file) => file.action === action).map(({ path }) => path)

describe("URIs", () => {
  const attempt = async (uri: string, options = {}) => {
    const source = triangle()
    const model = texturedGltf(uri, "a.bin", source)
    const png = pngOf(2, 2)
    const project = importProject({
      "art/a.gltf": model,
      "art/a.bin": source.binary(),
      "art/maps/b.png": png,
      "art/100%.png": png,
      "b.png": png
    })
    project.disk.link("/project/art/out.png", "../b.png")
    project.disk.link("/project/art/up", "..")
    const read: string[] = []
    const spy = intercept(FileSystem, (method, args, call) => {
      if (method.startsWith("read")) read.push(...[args[0]].flat())
      return call(...args)
    })
    const before = project.state()
    const result = await project.import("art/a.gltf", options, spy)
    if (result.errors) expect(project.state()).toEqual(before)
    return { ...result, read: [...new Set(read)] }
  }

  it.each([
    ["https://example.invalid/b.png", "scheme"],
    ["//example.invalid/b.png", "scheme"],
    ["file:///project/b.png", "scheme"],
    ["/project/b.png", "absolute"],
    ["C:\\b.png", "absolute"],
    ["@assets/b.png", "alias"],
    ["../b.png", "outside"],
    ["..%2Fb.png", "outside"],
    ["maps/%00.png", "invalid"]
  ])("refuses %s before any dependency is read, repairs or not", async (uri, kind) => {
    for (const repairUris of [false, true]) {
      expect(await attempt(uri, { repairUris })).toMatchObject({
        errors: [{ code: `gltf.uri-${kind}` }],
        read: ["/project/art/a.gltf"]
      })
    }
  })

  it.each(["maps\\b.png", "maps%2Fb.png", "100%.png"])("reads %s only with --repair-uris", async (uri) => {
    expect(await attempt(uri)).toMatchObject({
      errors: [{ code: "gltf.uri-spelling", hint: expect.stringContaining("--repair-uris") }],
      read: ["/project/art/a.gltf"]
    })
    expect(placesOf((await attempt(uri, { repairUris: true })).warnings)).toEqual(["warning gltf.uri-repaired a.gltf"])
  })

  it.each(["out.png", "up/b.png"])("does not follow the link in %s", async (uri) => {
    const { errors, read } = await attempt(uri)
    expect(errors).toMatchObject([{ code: "source.symlink" }])
    expect(read.filter((path) => path.endsWith(".png"))).toEqual([])
  })

  it("lets --root widen what may be read", async () => {
    expect(pathsTo("create", await attempt("../b.png", { root: "/project" }))).toContain("@assets/out/a/textures/b.png")
  })
})

describe("importing again", () => {
  it("changes nothing, and another project gets the same bytes", async () => {
    const project = await afterImport()
    const again = await project.import("a.glb")
    expect(pathsTo("unchanged", again)).toHaveLength(again.files.length)
    expect(project.state()).toEqual((await afterImport()).state())
  })

  it("keeps an edit while the source has nothing new for that file, and then refuses, until forced", async () => {
    const project = await afterImport()
    const edited = project.text(FELT).replace("metallic: 0", "metallic: 1")
    project.write(FELT, edited)
    project.write(
      "a.glb",
      variant((json) => Object.assign(json.nodes[1], { scale: [2, 2, 2] }))
    )
    const kept = await project.import("a.glb")
    expect(placesOf(kept.warnings)).toEqual([`warning import.kept ${FELT}`])
    expect(pathsTo("update", kept)).toContain(PREFAB)
    expect(project.text(FELT)).toBe(edited)

    project.write(
      "a.glb",
      variant((json) => Object.assign(json.materials[0], { doubleSided: true }))
    )
    const before = project.state()
    expect(placesOf((await project.import("a.glb")).errors)).toEqual([`error import.conflict ${FELT}`])
    expect(project.state()).toEqual(before)
    await project.importValid("a.glb", { force: true })
    expect(project.yaml(FELT)).toMatchObject({ metallic: 0, doubleSided: true })
  })

  it("removes what it no longer needs, unless that was edited or is not its own", async () => {
    const project = await afterImport()
    project.write(FELT, "version: 1\n")
    project.write("@assets/out/a/notes.txt", "Mine.")
    project.write("@assets/out/b.txt", "Mine.")
    const ledger = JSON.parse(project.text("@assets/out/.a.prefab.import.json"))
    for (const path of ["b.txt", "a/../b.txt"]) ledger.files[path] = sha256("Mine.")
    project.write("@assets/out/.a.prefab.import.json", JSON.stringify(ledger))
    project.write("a.glb", triangle().glb())
    expect(placesOf((await project.import("a.glb")).warnings)).toEqual([`warning import.kept ${FELT}`])
    expect(
      Object.keys(project.state())
        .map((path) => path.replace("/project/assets/out/", ""))
        .sort()
    ).toEqual([
      ".a.prefab.import.json",
      "/project/a.glb",
      "a.prefab.bin",
      "a.prefab.yaml",
      "a/materials/Felt.material.yaml",
      "a/meshes.glb",
      "a/notes.txt",
      "b.txt"
    ])
  })

  it("takes CRLF for no edit, and follows a name that changed only in case", async () => {
    const project = await afterImport()
    project.write(PREFAB, project.text(PREFAB).replaceAll("\n", "\r\n"))
    project.write(
      "a.glb",
      variant((json) => Object.assign(json.materials[0], { name: "felt" }))
    )
    expect(pathsTo("remove", await project.importValid("a.glb"))).toEqual([FELT])
  })

  it("brings a tuned environment up to date, and never takes the tuning for its own", async () => {
    const project = importProject({ "sky.exr": exrOf(), "assets/other/sky.exr": exrOf() })
    const { path } = await project.importValid("sky.exr")
    project.write(path, project.text(path).replace("intensity: 1", "intensity: 2.5 # noon"))
    const darker = exrOf({ value: () => 1 })
    project.write("@assets/out/sky.exr", darker)
    const { document } = await project.importValid("assets/out/sky.exr")
    expect(document).toMatchObject({ source: "@assets/out/sky.exr", sourceSha256: sha256(darker) })
    expect(project.text(path)).toContain("intensity: 2.5 # noon")
    expect(project.read("@assets/out/sky.exr")).toEqual(darker)
    expect(placesOf((await project.import("@assets/other/sky.exr")).errors)).toEqual([`error import.conflict ${path}`])
  })
})

describe("an import", () => {
  it("writes nothing in a dry run, and plans what it then does", async () => {
    const project = importProject({ "a.glb": richSource().glb() })
    const before = project.state()
    const plan = await project.import("a.glb", { dryRun: true })
    expect([project.state(), project.cache.size]).toEqual([before, 0])
    expect(await project.import("a.glb")).toEqual(plan)
  })

  it("takes the physical path of a folder under a root", async () => {
    const { path } = await importProject({ "a.glb": triangle().glb() }).import("a.glb", { to: "/project/assets/props" })
    expect(path).toBe("@assets/props/a.prefab.yaml")
  })

  it("goes to @shared, under another name", async () => {
    const project = importProject({ "a.glb": richSource().glb(), "assets/.keep": "" })
    const { path } = await project.importValid("a.glb", {
      to: "@shared/props/",
      name: "Old hat",
      shared: "/project/shared"
    })
    expect(path).toBe("@shared/props/Old hat.prefab.yaml")
    expect(project.text(path)).not.toContain("/project")
  })

  it.each([
    ["a.glb", { to: "out" }, "cli.arguments undefined"],
    ["a.glb", { to: "@assets/../x" }, "cli.arguments undefined"],
    ["a.glb", { name: "../x" }, "cli.arguments undefined"],
    ["a.glb", { root: "/project/assets" }, "cli.arguments undefined"],
    ["a.glb", { to: "@shared/x" }, "source.root undefined"],
    ["a.glb", { scene: 3 }, "import.scene a.glb"],
    ["a.glb", { to: "@assets/taken" }, "import.conflict @assets/taken/a.prefab.yaml"],
    ["a.glb", { to: "@assets/link", force: true }, "import.blocked"],
    ["a.glb", { to: "@assets/Taken/deeper" }, "import.blocked"],
    ["a.glb", { voxelSize: 1 }, "cli.arguments undefined"],
    ["a.glb", { to: "@assets/away" }, "build.failure"],
    ["gone.glb", {}, "source.file undefined"],
    ["assets/nan.glb", {}, "gltf.non-finite @assets/nan.glb"],
    ["square.exr", {}, "environment.shape square.exr"],
    ["square.exr", { size: 100 }, "cli.arguments undefined"],
    ["b.png", {}, "source.file b.png"]
  ])("of %s with %j is refused", async (source, options, place) => {
    const broken = triangle()
    broken.attributes.POSITION = broken.accessor(floats(0, 0, 0, 1, 0, 0, 0, Number.NaN, 0), "VEC3")
    const project = importProject({
      "a.glb": triangle().glb(),
      "b.png": pngOf(1, 1),
      "square.exr": exrOf({ width: 4, height: 4 }),
      "assets/nan.glb": broken.glb(),
      "assets/taken/a.prefab.yaml": "version: 1\nnodes: []\n"
    })
    project.disk.link("/project/assets/link", "taken")
    project.disk.link("/project/assets/away", "..")
    const before = project.state()
    const { errors } = await project.import(source, options)
    expect(placesOf(errors)).toEqual([expect.stringContaining(`error ${place}`)])
    expect(JSON.stringify(errors)).not.toContain("/project/assets/away")
    expect(project.state()).toEqual(before)
  })

  const changed = async () => {
    const project = await afterImport()
    project.write(
      "a.glb",
      variant((json) => Object.assign(json, { animations: [], materials: [{ name: "Silk" }] }))
    )
    return project
  }

  it.each([
    [
      "a first model",
      async () => importProject({ "a.glb": richSource().glb() }),
      "a.glb",
      { assets: "/project/new/assets" }
    ],
    ["a changed model", changed, "a.glb", {}],
    ["an environment", async () => importProject({ "a.exr": exrOf() }), "a.exr", {}]
  ])("of %s is all or nothing, whichever filesystem step fails", async (_, make, source, options) => {
    const whole = await make()
    await whole.import(source, options)
    const failed = new Set<string>()
    for (let fatal = 0, steps = 1; fatal < steps; fatal++) {
      const project = await make()
      const before = project.state()
      steps = 0
      const step = (method, work) =>
        Effect.suspend(() => {
          if (steps++ !== fatal) return work()
          failed.add(method)
          return Effect.fail(new FileSystemError({ reason: "full", path: "", message: "The disk is full." }))
        })
      // A batch that changes the disk can fail between any two of its items.
      const faulty = intercept(FileSystem, (method, args, call) => {
        if (method !== "renameMany" && method !== "writeTree") return step(method, () => call(...args))
        return Effect.forEach(args.at(-1), (item) => step(method, () => call(...args.slice(0, -1), [item])))
      })
      const { errors } = await project.import(source, options, faulty)
      expect(project.state(), `step ${fatal}`).toEqual(errors ? before : whole.state())
      steps = Math.max(steps, errors ? fatal + 2 : 0)
    }
    expect([...failed]).toEqual(expect.arrayContaining(["readMany", "lock", "writeTree", "renameMany", "removeMany"]))
  })
})
