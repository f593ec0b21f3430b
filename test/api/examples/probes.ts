/** What to check after an example that does not state its result, or states only a part of it. */
import { PNG } from "pngjs"
import { COIN } from "./files.ts"

export interface Probe {
  /** Runs before the example. Unlike that, it is not type-checked. */
  readonly before?: string
  /** The body of an async function that sees the example's names, and its default export as `exported`. */
  readonly after: string
  readonly gives: unknown
}

const FILES = 'import * as disk from "node:fs"\nimport * as core from "ashfox"'

const onDisk = (expression: string, gives: unknown): Probe => ({ before: FILES, after: `return ${expression}`, gives })

/** Builds `art` with the example's plugin, and reads one asset as `shipped`. */
const withPlugin = (id: string, expression: string, gives: unknown): Probe => ({
  before: `${FILES}
    import * as pipeline from "ashfox/node"
    import * as Effect from "effect/Effect"`,
  after: `
    disk.writeFileSync("art/prices.csv", "sword,12\\nshield,8\\n")
    const build = pipeline.buildFolder("art", "dist", { plugins: [exported] })
    const { manifest } = await Effect.runPromise(Effect.provide(build, pipeline.nodeLayer()))
    const shipped = disk.readFileSync("dist/" + manifest.assets.find(({ id }) => id === "${id}").files[0].path)
    return ${expression}`,
  gives
})

const UNTIL = `
  const until = async (find) => {
    for (const start = Date.now(); !find(); await new Promise(requestAnimationFrame)) {
      if (Date.now() - start > 60_000) throw new Error("Never true: " + find)
    }
    return find()
  }`

const inProvider = (inner: string) => `<react.AssetsProvider pack="/game-assets">${inner}</react.AssetsProvider>`
const suspended = (component: string) => `<React.Suspense><${component} /></React.Suspense>`
const inCanvas = (component: string) => `<fiber.Canvas>${suspended(component)}</fiber.Canvas>`

/** Renders this JSX into `holder`. `after` may ask for the canvas's `stage()`, and wait for an object that is `named`. */
const rendered = (element: string, after: string, gives: unknown): Probe => ({
  before: `${UNTIL}
    import * as fiber from "@react-three/fiber"
    import * as react from "ashfox/react"
    import * as React from "react"
    import { createRoot } from "react-dom/client"`,
  after: `
    const holder = document.body.appendChild(document.createElement("div"))
    holder.style.height = "32px"
    const root = createRoot(holder)
    root.render(${element})
    const stage = () => fiber._roots.get(holder.querySelector("canvas"))?.store.getState().scene
    const named = (name) => until(() => stage()?.getObjectByName(name))
    try {
      ${after}
    } finally {
      root.unmount()
      holder.remove()
    }`,
  gives
})

const onStage = (component: string, after: string, gives: unknown) =>
  rendered(inProvider(inCanvas(component)), after, gives)

const asText = (component: string, text: string) =>
  rendered(inProvider(suspended(component)), "return await until(() => holder.textContent)", text)

const [red, green, blue, alpha] = PNG.sync.read(Buffer.from(COIN)).data

export const PROBES: Record<string, Probe> = {
  "ashfox defineFormat": withPlugin("prices.csv", "JSON.parse(shipped)", [
    ["sword", "12"],
    ["shield", "8"]
  ]),
  "ashfox defineTransform": withPlugin("coin.png", "[...core.decodePng(shipped).value.pixels.subarray(0, 4)]", [
    255 - red,
    255 - green,
    255 - blue,
    alpha
  ]),
  "ashfox definePackTransform": withPlugin("sprites.json", "JSON.parse(shipped)", ["coin.png"]),
  "ashfox encodePng": onDisk('[...core.decodePng(disk.readFileSync("red.png")).value.pixels]', [255, 0, 0, 255]),
  "ashfox loadModel": onDisk(
    'core.parseGltf(disk.readFileSync("fox.glb")).value.json.images.map(({ uri, mimeType }) => uri ?? mimeType)',
    ["image/png"]
  ),
  "ashfox writeZip": onDisk(
    'core.readZip(disk.readFileSync("notes.zip")).value.map(({ path, bytes }) => [path, String(Buffer.from(bytes))])',
    [["todo.txt", "Draw the coin"]]
  ),

  "ashfox/node captureAsset": onDisk('core.decodePng(disk.readFileSync("hero.png")).value.width', 128),
  "ashfox/node exportAsset": onDisk('disk.readFileSync("coin.webp").toString("latin1", 8, 12)', "WEBP"),
  "ashfox/node teamLayer": {
    // Only a heavy job's result is shared, so one image must be large.
    before: `${FILES}
      import { createHash } from "node:crypto"
      const pixels = createHash("shake256", { outputLength: 4 * 200 * 200 }).digest()
      disk.writeFileSync("art/noise.png", core.encodePng({ width: 200, height: 200, pixels }))`,
    after: 'return disk.readdirSync("team-cache").length > 0',
    gives: true
  },
  "ashfox/node writeGallery": onDisk('/heron/.test(disk.readFileSync("gallery.html"))', true),
  "ashfox/node dropTaken": {
    before: `${FILES}
      import * as pipeline from "ashfox/node"
      const take = pipeline.takeFromLibrary("art", { library: "public/library", ids: ["heron", "oak"] })
      await Effect.runPromise(Effect.provide(take, nodeLayer()))`,
    after: 'return Object.keys(JSON.parse(disk.readFileSync("art/ashfox-lock.json")).items)',
    gives: ["oak"]
  },
  "ashfox/runtime (node) AssetLibrary": { after: "return new TextDecoder().decode(glb.subarray(0, 4))", gives: "glTF" },

  "ashfox/vite ashfox": {
    before: `${FILES}\nimport { build } from "vite"`,
    after: `
      disk.writeFileSync("index.html", "<!doctype html>")
      await build({ ...exported, root: process.cwd(), configFile: false, publicDir: false, logLevel: "error" })
      const { assets } = JSON.parse(disk.readFileSync("dist/game-assets/assets.json"))
      return [assets.map(({ id }) => id), /"coin.png"/.test(disk.readFileSync("src/assets.d.ts"))]`,
    gives: [["coin.png", "hero.glb"], true]
  },

  "ashfox/phaser bindPack": {
    before: UNTIL,
    after: "return (await until(() => game.scene.scenes[0]?.children?.list[0])).width",
    gives: 16
  },

  "ashfox/react AssetsProvider": rendered("<Game />", 'return (await named("arm")).isBone', true),
  "ashfox/react useModel": onStage(
    "Hero",
    `const arm = await named("arm")
    await until(() => arm.quaternion.z > 0)
    return (await named("hero.glb")).position.z`,
    1
  ),
  "ashfox/react useCopies": onStage(
    "Trees",
    'return (await until(() => stage()?.getObjectByProperty("isInstancedMesh", true))).count',
    2
  ),
  "ashfox/react useSprite": onStage(
    "Coin",
    'return (await named("coin.png")).getObjectByProperty("isSprite", true).center.toArray()',
    [0.5, 0]
  ),
  "ashfox/react useEnvironment": onStage(
    "Sky",
    `const sky = await until(() => stage()?.environment)
    return [stage().background === sky, stage().environmentIntensity]`,
    [true, 0.5]
  ),
  "ashfox/react useTexture": onStage(
    "Dome",
    "return (await until(() => stage()?.children[0]?.material.map)).image.width",
    32
  ),
  "ashfox/react useAssets": onStage("Spawner", 'return (await named("hero.glb")).parent === stage()', true),
  "ashfox/react useScene": rendered(inCanvas("Yard"), 'return !!(await named("Guard")).getObjectByName("arm")', true),
  "ashfox/react useSound": rendered(
    inProvider(suspended("Attack")),
    `const [started, { start }] = [[], AudioBufferSourceNode.prototype]
    AudioBufferSourceNode.prototype.start = function (...given) {
      started.push(this.buffer.duration)
      start.apply(this, given)
    }
    ;(await until(() => holder.querySelector("button"))).click()
    return Math.round(1000 * (await until(() => started[0])))`,
    50
  ),
  "ashfox/react useGroup": asText("Hud", "Loaded coin.png"),
  "ashfox/react usePack": asText("Status", "Online")
}
