/** One newcomer's folder, from empty to embedded. The tests build on each other, in the README's order. */

import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { PNG } from "pngjs"
import ts from "typescript"
import { afterAll, beforeAll, expect, it } from "vitest"
import { blockOf, pageAt } from "../../docs/markdown.ts"
import { errorsOf, launchBrowser } from "../../support/browser.ts"
import { DIST, folderOf, PROJECT, readTree, writeFiles } from "../../support/cli.ts"
import { DENO, DENO_ENV } from "../../support/hosts.ts"
import { describeWith } from "../../support/needs.ts"
import { serve as serveFiles } from "../../support/server.ts"
import { toneWav } from "../../support/sounds.ts"
import { CLONE, copyOfProject, shellIn, warningsIn } from "./newcomer.ts"

const [README, TUTORIAL] = ["README.md", "docs/tutorial.md"]
const [EMBEDDING, HOSTS] = ["docs/guides/embedding.md", "docs/guides/hosts.md"]
const IDS = ["chime.ashfox", "fox.ashfox", "gem.ashfox"]
const CUBE = `v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nvt 0.5 0.5
f 4/1 3/1 2/1 1/1\nf 5/1 6/1 7/1 8/1\nf 1/1 5/1 8/1 4/1\nf 2/1 3/1 7/1 6/1`

const game = folderOf()
const modules = join(game, "node_modules")
const { run, attempt, serve } = shellIn(game, [join(modules, ".bin"), dirname(DENO)], DENO_ENV)

const used = new Set<object>()
const textOf = (page: string, part: string) => {
  const block = blockOf(page, part)
  used.add(block)
  return block.text
}
const linesOf = (page: string, part: string) => textOf(page, part).replace(/ +#.*/g, "").trim().split("\n")
const manifestOf = (folder: string) => JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"))

/** Packs a copy of the project, with the build that the other tests use. */
const pack = async () => {
  const clone = copyOfProject()
  fs.cpSync(DIST, join(clone, "dist"), { recursive: true })
  // With these two stamps, `prepack` finds nothing to install or build.
  const stamp = `
    import { writeFileSync } from "node:fs"
    import { codeFingerprint, fingerprint } from "../scripts/fingerprint.mjs"
    writeFileSync("node_modules/.ashfox-installed", fingerprint("package-lock.json"))
    writeFileSync("dist/.built", codeFingerprint())`
  writeFiles(clone, { "node_modules/stamp.mjs": stamp })
  await shellIn(clone).run("node node_modules/stamp.mjs && npm pack")
  expect(manifestOf(clone)).toEqual(manifestOf(PROJECT))
  return clone
}

/** What a strict compiler says of our declarations. The engines' own are not checked: Babylon's need WebGPU's types. */
const typeFaults = (entries: string[], module: ts.ModuleKind) => {
  const imports = entries.map((entry, at) => `export * as entry${at} from "ashfox${entry}"`)
  const root = join(writeFiles(game, { "types.mts": imports.join("\n") }), "types.mts")
  const options = { module, target: ts.ScriptTarget.ES2022, strict: true, skipLibCheck: false, types: [] }
  const program = ts.createProgram([root], options)
  const ours = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName === root || fileName.startsWith(join(modules, "ashfox")))
  expect(ours.length).toBeGreaterThan(entries.length)
  return ours
    .flatMap((file) => program.getSemanticDiagnostics(file))
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`)
}

// A build into ASHFOX_DIST has no declarations.
const withTypes = it.skipIf(process.env.ASHFOX_DIST)

describeWith("chromium", "a newcomer with the tarball", () => {
  let browser
  beforeAll(async () => {
    browser = await launchBrowser()
  })
  afterAll(() => browser?.close())

  const visit = async (url: string) => {
    const page = await browser.newPage({ viewport: { width: 640, height: 400 } })
    await page.route("**/favicon.ico", (route) => route.fulfill({ body: "" }))
    const errors = errorsOf(page)
    await page.goto(url)
    return { page, errors }
  }

  const orangeShareOf = async (page) => {
    const { data } = PNG.sync.read(await page.screenshot())
    let orange = 0
    for (let at = 0; at < data.length; at += 4) if (data[at] > 100 && data[at] > 2 * data[at + 2]) orange++
    return orange / (data.length / 4)
  }

  const expectFox = async (url: string) => {
    const { page, errors } = await visit(url)
    await expect.poll(() => orangeShareOf(page), { timeout: 60_000, interval: 300 }).toBeGreaterThan(0.005)
    expect(errors).toEqual([])
    await page.close()
  }

  const expectViewer = async (command: string, id: string) => {
    // Tests run side by side, so none may take the default port.
    const { page, errors } = await visit(await serve(`${command} --port 0`))
    await page.locator(`[data-id="${id}"]`).click({ timeout: 60_000 })
    await page.waitForSelector(`.detail[aria-busy=false] .id:has-text("${id}")`, { timeout: 60_000 })
    expect(await page.locator("[role=alert]:visible").allInnerTexts()).toEqual([])
    expect(errors).toEqual([])
    await page.close()
  }

  it("installs with no warning, script or Effect, in under 60 MiB", async () => {
    const clone = await pack()
    const [start, install, init] = linesOf(README, "ashfox init").map((line) => line.replace(CLONE, clone))
    for (const line of [start, install.replace(/(?<=\.tgz).*/, "")]) expect(warningsIn(await run(line))).toEqual([])
    expect(manifestOf(join(modules, "ashfox")).scripts).not.toHaveProperty("prepare")
    expect(fs.readFileSync(join(game, "package-lock.json"), "utf8")).not.toContain("hasInstallScript")
    expect(fs.existsSync(join(modules, "effect"))).toBe(false)
    expect(Number.parseInt(await run("du -sm node_modules"), 10)).toBeLessThan(60)
    for (const line of [install, init]) expect(warningsIn(await run(line))).toEqual([])
  })

  it("runs the README's game, served and built", async () => {
    writeFiles(game, {
      "index.html": textOf(README, "<!-- index.html"),
      "vite.config.mjs": textOf(README, "// vite.config.mjs")
    })
    const [vite, build] = linesOf(README, "npx vite")
    await expectFox(await serve(vite))
    await run(build)
    await expectFox(await serve("vite preview"))
    await run("ashfox build art --out public/game-assets")
  })

  it("follows the tutorial from a kit to a deployed game", async () => {
    expect(linesOf(TUTORIAL, "npm install")).toEqual(linesOf(README, "ashfox init").slice(0, 2))
    const paint = (red: number, green: number) => {
      const picture = new PNG({ width: 4, height: 4 })
      picture.data.fill(Buffer.from([red, green, 0, 255]))
      return PNG.sync.write(picture)
    }
    const folder = writeFiles(join(game, "tutorial"), {
      "package.json": {},
      "art/License.txt": "CC0",
      "art/OBJ/crate.obj": `mtllib crate.mtl\nusemtl wood\n${CUBE}`,
      "art/OBJ/crate.mtl": "newmtl wood\nmap_Kd C:\\kit\\wood.png",
      "art/Textures/wood.png": paint(0, 200),
      ...Object.fromEntries(
        pageAt(TUTORIAL).blocks.flatMap(({ file, text }) => (file ? [[file, textOf(TUTORIAL, text)]] : []))
      )
    })
    const there = (line: string) => `cd tutorial && ${line}`
    const [init, view] = linesOf(TUTORIAL, "ashfox init").map(there)
    await run(init)
    await expectViewer(view, "OBJ/crate.obj")

    const play = async (url: string, meanwhile?: () => void) => {
      const { page, errors } = await visit(url)
      await page.getByText("1 to collect").waitFor({ timeout: 60_000 })
      meanwhile?.()
      await expect.poll(() => orangeShareOf(page), { timeout: 60_000, interval: 300 }).toBeGreaterThan(0.005)
      await page.mouse.click(320, 200)
      await page.getByText("0 to collect").waitFor()
      expect(errors).toEqual([])
      await page.close()
    }
    const served = await serve(there(linesOf(TUTORIAL, "npx vite\n")[0]))
    await play(served, () => writeFiles(folder, { "art/Textures/wood.png": paint(255, 120) }))

    const [build, report] = linesOf(TUTORIAL, "vite build").map(there)
    await run(build)
    expect(await run(report)).toContain("OBJ/crate.obj")
    const host = await serveFiles(folder)
    await play(`${host.url}dist/`)
    const [verify] = linesOf(TUTORIAL, "ashfox verify")
    expect(await run(verify.replace("https://example.com/my-game/", `${host.url}dist/`))).toContain("1 model")
  })

  it("makes a library and browses it", async () => {
    const [make, view] = linesOf(README, "library make")
    await run(make)
    await expectViewer(view, "fox")
  })

  it("has every entry but the pipeline's without Effect, with one AssetError among them", async () => {
    writeFiles(game, {
      "entries.mjs": `
        import "ashfox"
        import "ashfox/vite"
        import { AssetError, openPack } from "ashfox/runtime"
        import { bindPack, AssetError as FromThree } from "ashfox/three"
        const failure = await bindPack(await openPack("public/game-assets")).model("wolf").catch((cause) => cause)
        console.log(failure instanceof AssetError, FromThree === AssetError)`,
      "conform.mjs": `${textOf(HOSTS, "runConformance")}\nconsole.log(ok, cases.length > 0)`
    })
    expect(await run("node entries.mjs && node conform.mjs")).toBe("true true\ntrue true\n")
    const worker = await attempt("ashfox worker --queue redis://127.0.0.1:1 --remote-cache shared")
    expect(worker).toEqual({ status: 2, output: expect.stringContaining("npm install bullmq") })
  })

  withTypes("type-checks those entries without Effect", () => {
    const engines = ["@types", "@babylonjs", "pixi.js"]
    for (const name of engines) {
      fs.symlinkSync(join(PROJECT, "node_modules", name), join(modules, name), "junction")
    }
    const faults = typeFaults(
      ["", "/runtime", "/three", "/react", "/babylon", "/pixi", "/phaser", "/vite", "/conformance"],
      ts.ModuleKind.NodeNext
    )
    for (const name of engines) fs.unlinkSync(join(modules, name))
    expect(faults).toEqual([])
  })

  it("builds the command's bytes from a script, in Node and in Deno", async () => {
    const built = readTree(join(game, "public/game-assets"))
    const expectSame = async (command: string) => {
      fs.rmSync(join(game, "public"), { recursive: true })
      const output = await run(command)
      expect(readTree(join(game, "public/game-assets"))).toEqual(built)
      return output
    }
    writeFiles(game, { "build.mjs": textOf(EMBEDDING, "const program").replace(/, \{ audio.*\}/, "") })
    expect(warningsIn(await run(textOf(EMBEDDING, "npm install")))).toEqual([])
    expect((await expectSame("node build.mjs")).match(/\w+\.ashfox/g)).toEqual(IDS)
    writeFiles(game, { "build.mjs": textOf(HOSTS, "denoLayer") })
    expect(await expectSame(textOf(HOSTS, "--allow-read"))).toBe("")
  })

  withTypes("type-checks the pipeline's entries with Effect", () => {
    expect(typeFaults(["/node", "/deno", "/browser", "/browser/worker"], ts.ModuleKind.Preserve)).toEqual([])
  })

  it("runs the embedding page, on threads and with a cache of its own", async () => {
    const onThreads =
      'process.once("worker", (thread) => thread.once("message", () => console.log("A thread answered.")))'
    // Enough sounds to be worth a thread.
    const sounds = Array.from({ length: 12 }, (_, nth) => [`art/${nth}.wav`, toneWav({ frames: 3000 + nth })])
    const tool = writeFiles(join(game, "tool"), {
      ...Object.fromEntries(sounds),
      "embed.mjs": `${onThreads}\n${textOf(EMBEDDING, "const program")}`,
      "own.mjs": textOf(EMBEDDING, "memoryCacheLayer")
    })
    const output = await run("cd tool && node embed.mjs")
    expect(output.match(/\d+\.wav/g)).toHaveLength(12)
    expect(output).toContain("A thread answered.")
    await run("cd tool && rm -r public && ASHFOX_CACHE_DIR=unused node own.mjs && ashfox verify public/game-assets")
    expect(fs.existsSync(join(tool, "unused"))).toBe(false)
  })

  it("builds dropped files in a page that Vite bundled", async () => {
    const site = writeFiles(join(game, "drop"), {
      "index.html": '<script type="module" src="/main.js"></script>',
      "main.js": textOf(HOSTS, "browserLayer")
    })
    await run(`vite build ${site}`)
    const { page, errors } = await visit(await serve(`vite preview ${site}`))
    const download = page.waitForEvent("download", { timeout: 60_000 })
    const devtools = await page.context().newCDPSession(page)
    const data = { items: [], files: IDS.map((id) => join(game, "art", id)), dragOperationsMask: 1 }
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 5, y: 5, data })
    }
    await (await download).saveAs(join(game, "dropped.zip"))
    expect(await run("ashfox verify dropped.zip")).toContain("1 model, 1 sprite, 1 sound")
    expect(errors).toEqual([])
  })

  it("runs the conformance commands", async () => {
    // A stand-in for the reader's engine, which takes its script after a flag.
    const engine = join(writeFiles(modules, { ".bin/my-engine": '#!/bin/sh\nexec node "$2"\n' }), ".bin/my-engine")
    fs.chmodSync(engine, 0o755)
    for (const line of linesOf(HOSTS, "ashfox conformance")) await run(line)
    expect(fs.existsSync(join(game, "check.js"))).toBe(true)
  })

  it("has left out no block of these pages", () => {
    const blocks = [README, TUTORIAL, EMBEDDING, HOSTS].flatMap((page) => pageAt(page).blocks)
    // test/docs runs this one.
    used.add(blockOf(EMBEDDING, "writeNodeFile"))
    expect(blocks.filter((block) => !used.has(block))).toEqual([])
  })
})
