import { rmSync } from "node:fs"
import { expect } from "vitest"
import { saveAtomically, until } from "../../support/dev.ts"
import { pngOf } from "../../support/images.ts"
import { serve } from "../../support/server.ts"
import { assetsOf, beep, character, studioLibrary, under } from "../fixtures.ts"
import { blockOf } from "../markdown.ts"
import type { Plan } from "../plan.ts"
import { BLANK_PAGE, checkTypes, openPage } from "../scripts.ts"

const fetched = async (url: string) => (await fetch(url)).text()
const idsAt = async (url: string) => JSON.parse(await fetched(`${url}assets.json`)).assets.map(({ id }) => id)

const crate = () => blockOf("docs/reference/language-models.md", "asset crate").text

export const DEVELOPING: Plan[] = [
  {
    page: "docs/guides/live-reload.md",
    files: () => ({
      "art/coin.png": pngOf(1, 1),
      "hero.ashfox": crate(),
      "site/index.html": BLANK_PAGE,
      ".ashfoxworkspace": { packs: [{ name: "game", assets: [{ glob: "art/**" }] }] }
    }),
    steps: {
      "--watch": async ({ shell, project, path }) => {
        let width = 1
        const printed = await shell({
          meanwhile: async ({ says, line }) => {
            const pack = line.includes("--out") ? "public/game-assets" : "dist/game/current/game-assets"
            await says(/Built /)
            saveAtomically(path("art/coin.png"), pngOf(++width, 1))
            await until(() => Object.values(assetsOf(project, pack))[0].width === width)
          }
        })
        expect(width).toBe(1 + printed.length)
      },
      "ashfox dev": ({ shell }) =>
        shell({
          meanwhile: async ({ url }) => {
            expect(await idsAt(url)).toEqual(["coin.png"])
            expect(await fetched(url)).toBe(BLANK_PAGE)
          }
        }),
      onChange: async ({ start, servers, node }) => {
        servers["http://127.0.0.1:4747/"] = await start("ashfox dev art --port 0").says(/http:\S+\//)
        const after = `
          const alive = setInterval(() => {}, 1000)
          const changed = new Promise((resolve) => pack.onChange(resolve))
          ;(await import("node:fs")).renameSync("art/coin.png", "art/gem.png")
          await changed
          clearInterval(alive)`
        expect((await node({ after })).printed).toEqual(["Load these again: [ 'coin.png', 'gem.png' ]"])
      },
      "event: build": async ({ start, text }) => {
        const manifest = await fetch(`${await start("ashfox dev art --port 0").says(/http:\S+\//)}assets.json`)
        const stream = await fetch(new URL(manifest.headers.get("Ashfox-Live")!, manifest.url))
        let sent = ""
        for await (const part of stream.body!.pipeThrough(new TextDecoderStream())) {
          sent += part
          if (/data:.*\n\n/.test(sent)) break
        }
        expect(sent).toContain(text)
      }
    }
  },
  {
    page: "docs/guides/vite.md",
    needs: "chromium",
    files: () => ({
      "art/coin.png": pngOf(8, 6),
      "index.html": `${BLANK_PAGE}<script type="module" src="/src/main.ts"></script>`
    }),
    steps: {
      "vite.config.mts": ({ text, write, block, project }) => {
        write({ "vite.config.mts": text })
        checkTypes(block, project, {})
      },
      "virtual:ashfox": async ({ text, write, run, block, project, path }) => {
        write({ "src/main.ts": `${text}\ndocument.title = String(pack.get("coin.png").width)` })
        await run("vite build")
        checkTypes(block, project, { declarations: ["src/assets.d.ts", "src/ashfox-vite.d.ts"] })
        const page = await openPage((await serve(path("dist"))).url, project)
        await expect.poll(() => page.title(), { timeout: 60_000 }).toBe("8")
      }
    }
  },
  {
    page: "docs/guides/typed-ids.md",
    files: async () => ({
      "art/ui/coin.png": pngOf(8, 6),
      "art/hero.glb": await character(["Walk"]),
      "art/hit.ashfox": blockOf("docs/reference/language-sounds.md", "sound zap").text.replace("id = main", "id = soft")
    }),
    steps: {
      "--types": async ({ shell, read }) => {
        await shell()
        expect(String(read("src/assets.d.ts"))).toContain('"ui/coin.png"')
      },
      "// error": async ({ node, write, tree }) => {
        write(tree("public"))
        const after = 'return pack.get("ui/coin.png").width'
        expect((await node({ after, declarations: ["src/assets.d.ts"] })).result).toBe(8)
      },
      WebAssets: async ({ node, write, tree, run, path }) => {
        const packs = [
          { name: "web", assets: [{ glob: "art/ui/**" }] },
          { name: "far_scenery", assets: [{ glob: "art/*.glb" }] }
        ]
        write({ ".ashfoxworkspace": { packs } })
        rmSync(path("src"), { recursive: true })
        await run("ashfox build --types src/assets.d.ts")
        write(under("packs/web", tree("dist/web/current/game-assets")))
        const before = '// @ts-expect-error\nconst other = () => pack.get("art/hero.glb")'
        const { result } = await node({ before, after: "return pack.assets", declarations: ["src/assets.d.ts"] })
        expect(result).toMatchObject([{ id: "art/ui/coin.png" }])
      },
      "interface Register": ({ block, project }) => {
        const before = `
          import type { AssetId, AssetOf, ClipName, IdOfKind, VariantName } from "ashfox/runtime"
          const named: [AssetId, IdOfKind<"model">, ClipName<"knight">, VariantName<"hit">] = ["hit", "knight", "walk", "b"]
          const kind: AssetOf<"knight">["kind"] = "model"
          // @ts-expect-error
          const sound: IdOfKind<"model"> = "hit"`
        checkTypes(block, project, { before })
      }
    }
  },
  {
    page: "docs/guides/viewer.md",
    needs: "chromium",
    files: async () => ({
      ...under("site/lib/ferret-assets", (await studioLibrary()).files),
      "hero.ashfox": crate(),
      "art/hit.wav": beep()
    }),
    steps: {
      "view hero.ashfox": ({ shell }) =>
        shell({
          meanwhile: async ({ url, line }) => {
            expect(await fetched(url)).toContain("ashfox-viewer/")
            if (line.includes("hero")) expect(await idsAt(url)).toEqual(["hero.ashfox"])
            else
              expect(JSON.parse(await fetched(`${url}lib/ferret-assets/catalog.json`)).assets).toHaveProperty("heron")
          }
        }),
      "--copy": async ({ shell, run, has, project, path }) => {
        await run("ashfox build art --out site/game-assets")
        await shell()
        expect(has("site/lib/ferret-assets/viewer.html")).toBe(true)
        const page = await openPage(`${(await serve(path("site"))).url}browse/`, project)
        expect(await page.evaluate('ashfox.command("library.list")')).toMatchObject({ result: [{ id: "hit.wav" }] })
      },
      "library.show": async ({ text, project, path }) => {
        const page = await openPage(`${(await serve(path("site"))).url}lib/ferret-assets/viewer.html`, project)
        expect(await page.evaluate(`(async () => ${text})()`)).toMatchObject({
          ok: true,
          result: { id: "heron", tier: "low" }
        })
      }
    }
  }
]
