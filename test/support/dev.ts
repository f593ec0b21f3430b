/** Commands that keep running, and games that have the built package installed. */
import { copyFileSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { join } from "node:path"
import { onTestFinished, vi } from "vitest"
import { DIST, folderOf, PROJECT, start } from "./cli.ts"

export const until = <A>(condition: () => A | Promise<A>) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 })

/** As editors save: a new file, renamed over the old one. */
export const saveAtomically = (path: string, content: Uint8Array | string) => {
  writeFileSync(`${path}~`, content)
  renameSync(`${path}~`, path)
}

/** Starts a command with `--json`, and stops it when the test ends. `lines` are its envelopes so far. */
export const running = (args: string[], options?: Parameters<typeof start>[1]) => {
  const { child, ended } = start([...args, "--json"], options)
  const lines: ReturnType<typeof JSON.parse>[] = []
  let rest = ""
  child.stdout.on("data", (chunk) => {
    const parts = (rest + chunk).split("\n")
    rest = parts.pop()!
    lines.push(...parts.map((line) => JSON.parse(line)))
  })
  const stop = () => {
    child.kill("SIGINT")
    return ended
  }
  onTestFinished(async () => void (await stop()))
  /** Makes a change, and gives the first envelope after it that passes `test`. */
  const after = (change: () => unknown, test = (line) => line.ok) => {
    const from = lines.length
    change()
    return until(() => lines.slice(from).find(test))
  }
  return { child, ended, lines, stop, after, line: (at: number) => until(() => lines[at]) }
}

/** `ashfox dev` on a free port, once its first build has ended. */
export const devServer = async (args: string[], options?: Parameters<typeof start>[1]) => {
  const command = running(["dev", ...args, "--port", "0"], options)
  const url: string = (await command.line(0)).result.url
  await command.line(1)
  return { ...command, url }
}

/** Sends the path and the headers as they are, where `fetch` would tidy them. */
export const ask = (url: string, path: string, headers = {}, method = "GET") =>
  new Promise<{ status?: number; headers: Record<string, unknown>; body: Buffer }>((resolve, reject) => {
    const sent = request(url, { path, method, headers, agent: false }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) })
    )
    sent.on("error", reject).end()
  })

/** A project whose `node_modules` has the built package, with its real `exports`. */
export const gameOf = (files: Parameters<typeof folderOf>[0]) => {
  const game = folderOf({ "package.json": { type: "module" }, ...files })
  const installed = join(game, "node_modules/ashfox")
  mkdirSync(installed, { recursive: true })
  copyFileSync(join(PROJECT, "package.json"), join(installed, "package.json"))
  symlinkSync(DIST, join(installed, "dist"), "junction")
  return game
}

/** A page that lists the width of each sprite as its bytes have it, and counts how often it has been loaded. */
export const WIDTHS_PAGE = `
  sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1
  const show = async (pack) => {
    const widthOf = async ({ id }) => id + " " + (await createImageBitmap(new Blob([await pack.bytes(id)]))).width
    document.querySelector("output").textContent = (await Promise.all(pack.assets.map(widthOf))).join(", ")
  }
  openPack(manifestUrl).then((pack) => {
    pack.onChange(() => show(pack))
    pack.onDiagnostics((all) => { document.title = all.map(({ code }) => code).join() || "fine" })
    window.pack = pack
    return show(pack)
  })
`

export const shows = (page, text: string) =>
  page.waitForFunction((wanted) => document.querySelector("output")?.textContent === wanted, text)
