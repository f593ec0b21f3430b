import { createPrivateKey, createPublicKey } from "node:crypto"
import { cpSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { nodeLayer } from "../../src/adapters/node/layer.ts"
import { makeLibrary } from "../../src/apps/pipeline/library/tools.ts"
import { errorsOf, launchBrowser } from "../support/browser.ts"
import { ashfox, ashfoxJson, folderOf, readTree, writeFiles } from "../support/cli.ts"
import { figure, flat } from "../support/library-exports.ts"
import { describeWith } from "../support/needs.ts"

const MAKE = ["library", "make", "--from", "art", "--out", "lib"]
const MARKUP = '<img src=x onerror="document.title=1">&amp;'

const made = (async () => {
  const cwd = folderOf({
    "art/oak_diff.png": flat(150, 90, 30),
    "more/hero.glb": await figure({ clips: ["Idle", "Walk"] }),
    "ids.json": { characters: { hero: { sources: ["more/hero.glb"], name: MARKUP, tags: ["</script>", "Héros"] } } }
  })
  const keys = await ashfoxJson(["library", "keygen"], { cwd })
  return { cwd, keys, make: await ashfox([...MAKE, "--from", "more", "--sign-key", "library.key"], { cwd }) }
})()

describe("ashfox library", () => {
  it("signs with a key of its own making, and reads the library back", async () => {
    const { cwd, keys, make } = await made
    expect([make.status, make.stdout]).toEqual([
      0,
      expect.stringContaining("1 character, 1 clip set, 1 material, 1 texture")
    ])
    const secret = readFileSync(join(cwd, "library.key"))
    expect(createPublicKey(createPrivateKey(secret)).export({ type: "spki", format: "pem" })).toBe(
      readFileSync(join(cwd, "library.pub"), "utf8")
    )
    if (process.platform !== "win32") expect(statSync(keys.result.privateKeyPath).mode & 0o77).toBe(0)
    const [again, verified, listed, item, unknown] = await Promise.all(
      [
        ["library", "keygen"],
        ["verify", "lib", "--public-key", "library.pub"],
        ["library", "list", "lib", "--type", "material"],
        ["library", "item", "lib", "hero"],
        ["library", "item", "lib", "heor"]
      ].map((args) => ashfoxJson(args, { cwd }))
    )
    expect([again.status, readFileSync(join(cwd, "library.key"))]).toEqual([2, secret])
    expect(verified.result.signature).toBe("trusted")
    expect(listed.result.items.map(({ id }) => id)).toEqual(["oak"])
    const [hero, clips] = (await ashfoxJson(["library", "list", "lib", "hero"], { cwd })).result.items
    expect(hero.bytesWithClips.low).toBe(hero.bytes.low + clips.bytes.low)
    expect(item.result).toMatchObject({ name: MARKUP, clips: ["hero-clips"] })
    expect([unknown.status, unknown.diagnostics[0].message]).toEqual([2, expect.stringContaining('"hero"')])
  })

  it.skipIf(process.platform === "win32")("leaves the previous library whole when it is killed", async () => {
    const prepared = folderOf({ "art/oak_diff.png": flat(1, 1, 1) })
    const env = { ASHFOX_CACHE_DIR: join(folderOf(), "cache") }
    await ashfox(MAKE, { cwd: prepared, env })
    writeFiles(prepared, { "art/oak_diff.png": flat(200, 2, 2) })
    const strike = async (nth: number) => {
      const cwd = folderOf()
      cpSync(prepared, cwd, { recursive: true })
      const preload = `--import=${new URL("../support/signal-at.mjs", import.meta.url)}`
      return {
        cwd,
        ...(await ashfox(MAKE, { cwd, env: { ...env, NODE_OPTIONS: preload, SIGNAL_AT: `SIGKILL:${nth}` } }))
      }
    }
    await strike(0)
    const whole = await strike(0)
    const [before, after] = [prepared, whole.cwd].map((root) => readTree(join(root, "lib")))
    let survivors = 0
    // Until a run ends by itself: the number of changes varies by one or two with the folder's path.
    for (let nth = 1, killed = true; killed; nth++) {
      const { cwd, signal, status } = await strike(nth)
      killed = signal === "SIGKILL"
      if (!killed) expect([status, nth > 15], `change ${nth}`).toEqual([0, true])
      const left = readTree(join(cwd, "lib"))
      const isOld = left["catalog.json"].equals(before["catalog.json"])
      survivors += Number(isOld)
      const needed = Object.entries(isOld ? before : after).filter(([path]) => /^(c\/|catalog)/.test(path))
      expect(left, `change ${nth}`).toMatchObject(Object.fromEntries(needed))
      const again = makeLibrary([join(cwd, "art")], join(cwd, "lib"), { ids: cwd })
      await Effect.runPromise(Effect.provide(again, nodeLayer({ cacheDirectory: env.ASHFOX_CACHE_DIR })))
      expect(readTree(join(cwd, "lib")), `change ${nth}`).toEqual(after)
    }
    expect(survivors).toBeGreaterThan(3)
  })
})

describeWith("chromium", "a library's gallery", () => {
  it("opens from disk with its pictures, keeps names as text, and filters", async () => {
    const { cwd } = await made
    await ashfox(["library", "gallery", "lib", "--out", "share/all.html"], { cwd })
    const browser = await launchBrowser()
    try {
      for (const path of ["lib/index.html", "share/all.html"]) {
        const page = await browser.newPage({ offline: true })
        const errors = errorsOf(page)
        await page.goto(pathToFileURL(join(cwd, path)).href)
        const widths = await page.$$eval("img", (images) =>
          Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth)))
        )
        expect(widths).toEqual([256, 256, 256, 256])
        await page.fill("input", "heros")
        expect(await page.locator("article:visible h2").allTextContents()).toEqual([MARKUP])
        expect(await page.locator("article:visible li").allTextContents()).toEqual(["character", "</script>", "Héros"])
        await page.fill("input", "")
        await page.selectOption("select", "texture")
        expect(await page.locator("article:visible h2").allTextContents()).toEqual(["Oak Maps"])
        expect([errors, await page.title()]).toEqual([[], "Asset library"])
      }
    } finally {
      await browser.close()
    }
  })
})
