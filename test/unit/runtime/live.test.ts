import { expect, it, vi } from "vitest"
import { createStore, openPack } from "../../../src/entries/runtime-node.ts"
import { packOf } from "../../support/packs.ts"
import { serve } from "../../support/server.ts"

const until = (check) => vi.waitFor(check, 30_000)

const setUp = async (options = {}, header = "events") => {
  const streams = []
  const intercept = (path, response) =>
    path === "events" && streams.push(response.writeHead(200, { "content-type": "text/event-stream" })) > 0
  const site = await serve(packOf({ a: "1" }), { intercept, headers: () => ({ "ashfox-live": header }) })
  const pack = await openPack(site.url, { store: createStore({ cache: false }), ...options })
  const send = (ok, diagnostics = []) => {
    const text = `: ping\n\nevent: build\r\ndata: ${JSON.stringify({ ok, diagnostics })}\n\n`
    for (const piece of [text.slice(0, 21), text.slice(21)]) streams.at(-1).write(piece)
  }
  return { site, pack, streams, send }
}

it("logs a failed build once, follows the next good one, reconnects, and stops when closed", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {})
  const { site, pack, streams, send } = await setUp()
  const [changes, diagnostics, late] = [vi.fn(), vi.fn(), vi.fn()]
  pack.onChange(changes)
  pack.onDiagnostics(diagnostics)
  const broken = [{ severity: "error", code: "png.truncated", message: "It is cut short.", file: "a.png" }]
  await until(() => expect(streams).toHaveLength(1))
  streams[0].write("event: build\ndata: {\n\n")
  send(false, broken)
  await until(() => expect(diagnostics).toHaveBeenCalled())
  pack.onDiagnostics(late)()
  expect(late.mock.calls).toEqual([[broken]])

  streams[0].destroy()
  await until(() => expect(streams).toHaveLength(2))
  send(false, broken)
  site.files = packOf({ a: "2" })
  send(true)
  await until(() => expect(changes.mock.calls).toEqual([[["a"]]]))
  expect(diagnostics.mock.calls).toEqual([[broken], [[]]])
  expect(logged.mock.calls).toEqual([[expect.stringContaining("a.png: error[png.truncated]: It is cut short.")]])
  logged.mockRestore()

  pack.close()
  await until(() => expect(streams[1].destroyed).toBe(true))
})

it("does not listen when told not to, or to another server than the manifest's", async () => {
  const other = await serve({})
  const quiet = [await setUp({ live: false }), await setUp({}, `${other.url}events`)]
  // By the time that a later pack has connected, these would have.
  const later = await setUp()
  await until(() => expect(later.streams).toHaveLength(1))
  later.pack.close()
  expect([...quiet.flatMap(({ streams }) => streams), ...other.requests]).toEqual([])
})
