/** The built `AssetLibrary` in Chromium, where plain http has no WebCrypto and the serial lives in IndexedDB. */
import { expect, it } from "vitest"
import { bundleForBrowser, launchBrowser } from "../support/browser.ts"
import { characterDraft, keyPair, libraryOf } from "../support/library.ts"
import { describeWith } from "../support/needs.ts"
import { noise } from "../support/packs.ts"
import { serve } from "../support/server.ts"

const LAN = "game.test"

describeWith("chromium", "AssetLibrary in Chromium", () => {
  it("loads signature code only where it is needed, and refuses a rollback on the next visit", async () => {
    const scripts = await bundleForBrowser(
      'import { AssetLibrary } from "ashfox/runtime"; window.AssetLibrary = AssetLibrary'
    )
    const holding = (marker) => Object.keys(scripts).find((name) => Buffer.from(scripts[name]).includes(marker))
    const studio = keyPair()
    const filesAt = (serial) => {
      const { files } = libraryOf([characterDraft("heron", { low: noise("l", 5000) })], { serial, signedBy: studio })
      const library = Object.entries(files).map(([path, bytes]) => [`lib/ferret-assets/${path}`, bytes])
      return {
        ...scripts,
        ...Object.fromEntries(library),
        "index.html": '<script type="module" src="main.js"></script>'
      }
    }
    const browser = await launchBrowser(`--host-resolver-rules=MAP ${LAN} 127.0.0.1`, "--no-proxy-server")
    try {
      for (const host of ["127.0.0.1", LAN]) {
        const site = await serve(filesAt(2))
        const page = await browser.newPage()
        const visit = async (publicKeys) => {
          await page.goto(`http://${host}:${site.port}/`)
          const result = await page.evaluate(async (publicKeys) => {
            try {
              return (await (await new window.AssetLibrary({ publicKeys }).open()).bytes("heron")).length
            } catch ({ code }) {
              return code
            }
          }, publicKeys)
          const paths = site.takePaths()
          return [result, paths.includes(holding("rolled back")), paths.includes(holding("zip215"))]
        }
        expect(await visit([])).toEqual([5000, false, false])
        expect(await visit([studio.publicKey])).toEqual([5000, true, host === LAN])
        site.files = filesAt(1)
        expect((await visit([studio.publicKey]))[0]).toBe("library.rollback")
      }
    } finally {
      await browser.close()
    }
  })
})
