/** The viewer's page in Chromium. */
import { PNG } from "pngjs"
import { afterAll, beforeAll, expect, onTestFinished } from "vitest"
import { errorsOf, launchBrowser } from "./browser.ts"
import { running } from "./dev.ts"

/** Just wide enough for the grid to stay beside an item, since software WebGL pays for each pixel. */
const WIDE = { width: 1060, height: 560 }

/** `ashfox view` on a free port, until the test ends. */
export const viewServer = async (target: string) => {
  const command = running(["view", target, "--port", "0"])
  return { ...command, url: (await command.line(0)).result.url as string }
}

const drive = (page, url: string) => {
  const errors = errorsOf(page)
  const elsewhere: string[] = []
  page.on("request", (request) => {
    if (/^http/.test(request.url()) && new URL(request.url()).origin !== new URL(url).origin)
      elsewhere.push(request.url())
  })
  const send = (name: string, args?: object) => page.evaluate(([n, a]) => globalThis.ashfox.command(n, a), [name, args])
  const pixels = async (selector = ".stage") => {
    const { data, width, height } = PNG.sync.read(
      await page.screenshot({ clip: await page.locator(selector).boundingBox() })
    )
    return {
      width,
      height,
      all: Array.from({ length: width * height }, (_, at) => [...data.subarray(at * 4, at * 4 + 3)])
    }
  }
  return {
    page,
    errors,
    send,
    pixels,
    /** The result of a command that must succeed. */
    run: async (name: string, args?: object) => {
      const answer = await send(name, args)
      expect(answer).toMatchObject({ ok: true })
      return answer.result
    },
    press: async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key)
    },
    tabTo: async (selector: string) => {
      for (
        let presses = 0;
        !(await page.evaluate((one) => document.activeElement!.matches(one), selector));
        presses++
      ) {
        expect(presses, `Tab reaches ${selector}`).toBeLessThan(25)
        await page.keyboard.press("Tab")
      }
    },
    /** Waits until the item has loaded, or failed to. */
    opened: (id: string) =>
      page
        .locator(".detail[aria-busy=false] .id")
        .and(page.getByText(id, { exact: true }))
        .waitFor(),
    text: (selector: string) => page.locator(selector).first().innerText(),
    query: () => Object.fromEntries(new URL(page.url()).searchParams),
    /** Waits until so much of the stage is brighter or more colourful than its backdrop ever is. */
    drawn: (share: number) =>
      expect
        .poll(async () => {
          const { all } = await pixels()
          return all.filter(([r, g, b]) => Math.max(r, g, b) > 125 || r - b > 20).length / all.length
        }, POLL)
        .toBeGreaterThan(share),
    expectQuiet: () => expect({ errors, elsewhere }).toEqual({ errors: [], elsewhere: [] })
  }
}

export const POLL = { timeout: 60_000 }

/** Call it in a `describe`. Gives the function that opens a page, which closes when its test ends. */
export const viewerPages = () => {
  let browser
  beforeAll(async () => {
    browser = await launchBrowser()
  })
  afterAll(() => browser.close())
  return async (url: string, { before, ...options }: Record<string, unknown> = {}) => {
    const page = await browser.newPage({
      viewport: WIDE,
      permissions: ["clipboard-read", "clipboard-write"],
      ...options
    })
    page.setDefaultTimeout(POLL.timeout)
    onTestFinished(() => page.close())
    if (before) await page.addInitScript(before)
    const viewer = drive(page, url)
    await page.goto(url)
    return viewer
  }
}
