import { readdirSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { describe, expect, it, vi } from "vitest"
import { createStore } from "../../../src/entries/runtime-node.ts"
import { folderOf } from "../../support/cli.ts"
import { digestOf, noise, textOf } from "../../support/packs.ts"
import { serve } from "../../support/server.ts"

const FILE = noise("file", 200_000)
const PAGE = "<!DOCTYPE html><title>Game</title>"

const setUp = async (options = {}, settings = {}) => {
  const site = await serve({ file: FILE, "index.html": PAGE }, options)
  const location = folderOf()
  const again = (more = {}) => createStore({ cache: { location, ...more }, ...settings })
  const cached = () =>
    readdirSync(location, { recursive: true, encoding: "utf8" })
      .map((name) => join(location, name))
      .filter((path) => statSync(path).isFile())
  const add = (path, bytes) => {
    site.files[path] = bytes
    return { url: site.url + path, ...digestOf(bytes) }
  }
  const slice = (offset, end) => ({ url: `${site.url}file`, offset, ...digestOf(FILE.subarray(offset, end)) })
  return { site, store: again(), again, cached, add, slice, file: add("file", FILE) }
}

const isFile = (bytes) => expect(digestOf(bytes)).toEqual(digestOf(FILE))

/** Holds every answer until `open`. */
const gate = () => {
  let open
  const opened = new Promise((resolve) => {
    open = resolve
  })
  return { open, intercept: () => opened }
}

describe("a bad server", () => {
  it("may answer a range request with 200, and then sends the file once", async () => {
    const { site, store, slice } = await setUp({ ranges: false })
    const starts = [0, 10, 5000, 199_000]
    const parts = await Promise.all(starts.map((start) => store.read(slice(start, start + 1000))))
    expect(parts).toEqual(starts.map((start) => FILE.slice(start, start + 1000)))
    expect(site.takePaths()).toEqual(["file"])
  })

  it.each([10, 150_000])("may count a range at %i in the bytes of a compressed file", async (offset) => {
    const content = Uint8Array.from(FILE, (_, at) => at % 251)
    const { site, store, add } = await setUp({ headers: () => ({ "content-encoding": "gzip" }) })
    const { url } = add("packed", gzipSync(content))
    const read = (start) => store.read({ url, offset: start, ...digestOf(content.subarray(start, start + 100)) })
    expect(await read(offset)).toEqual(content.slice(offset, offset + 100))
    site.takePaths()
    expect([await read(77), site.takePaths()]).toEqual([content.slice(77, 177), []])
  })

  it("may cut a range short", async () => {
    const intercept = (_, __, { headers }) => {
      const [start, end] = headers.range.match(/\d+/g).map(Number)
      headers.range = `bytes=${start}-${Math.min(end, start + 999)}`
    }
    const { store, slice } = await setUp({ intercept })
    expect(await store.read(slice(7, 3500))).toEqual(FILE.slice(7, 3500))
  })

  it("may widen a range to whole blocks", async () => {
    const intercept = (_, __, { headers }) => {
      const [start, end] = headers.range.match(/\d+/g).map(Number)
      headers.range = `bytes=${start & ~1023}-${end | 1023}`
    }
    const { store, slice } = await setUp({ intercept })
    for (const start of [7, 2000]) expect(await store.read(slice(start, 3500))).toEqual(FILE.slice(start, 3500))
  })

  it("that sends a whole game's page for a missing file is named", async () => {
    const { site, store, file } = await setUp({ fallback: "index.html" })
    site.files = { "index.html": PAGE.padEnd(2_000_000) }
    await expect(store.read(file)).rejects.toThrow("sent a large web page")
  })

  it("may gzip, and progress still counts the file's own bytes", async () => {
    const { site, store, add } = await setUp({ gzip: true })
    const seen = []
    const bytes = await store.read(add("text", "ab".repeat(200_000)), { onProgress: (step) => seen.push(step) })
    expect([bytes.length, site.requests[0].sent < 2000]).toEqual([400_000, true])
    expect(seen.length).toBeGreaterThan(1)
    expect(seen.at(-1)).toEqual({ loaded: 400_000, total: 400_000 })
  })

  it("is asked again after a 503 and after dropped connections, and progress never falls", async () => {
    const cut = (length) => (response) =>
      response
        .writeHead(200, { "content-length": FILE.length })
        .write(FILE.subarray(0, length), () => response.destroy())
    const faults = [(response) => response.writeHead(503).end(), (response) => response.destroy(), cut(150_000)]
    const { site, store, file } = await setUp({
      intercept: (_, response) => faults.shift()?.(response) !== undefined
    })
    const seen = []
    isFile(await store.read(file, { onProgress: ({ loaded }) => seen.push(loaded) }))
    expect(site.requests).toHaveLength(4)
    expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b))
  })

  it.each([
    [503, "load.network", 2],
    [429, "load.network", 2],
    [404, "load.missing", 1],
    [403, "load.refused", 1]
  ])("that keeps answering %i gives %s after %i requests", async (status, code, requests) => {
    const intercept = (_, response) => !!response.writeHead(status).end()
    const { site, store, file } = await setUp({ intercept }, { retries: 1 })
    const message = `The server answered ${status} for ${file.url}.`
    await expect(store.read(file)).rejects.toMatchObject({ name: "AssetError", code, message, url: file.url })
    expect(site.requests).toHaveLength(requests)
  })

  it("that sends index.html for a missing file is named, and nothing is cached", async () => {
    const { site, store, cached } = await setUp({ fallback: "index.html" })
    for (const wanted of [digestOf(FILE), digestOf("x"), { ...digestOf(FILE), offset: 0 }]) {
      await expect(store.read({ url: `${site.url}gone`, ...wanted })).rejects.toMatchObject({
        code: "load.missing",
        message: expect.stringContaining(`sent a web page in place of ${site.url}gone`)
      })
    }
    expect(cached()).toEqual([])
  })

  it("that flips a byte gives an error, and nothing is cached", async () => {
    const { site, store, file, slice, cached } = await setUp()
    site.files.file = FILE.with(1234, FILE[1234] ^ 1)
    for (const wanted of [file, slice(1000, 2000)]) {
      const error = {
        code: "load.integrity",
        message: expect.stringMatching(/file has the SHA-256 .* not the expected/)
      }
      await expect(store.read(wanted)).rejects.toMatchObject(error)
    }
    expect(cached()).toEqual([])
    site.files.file = FILE
    isFile(await store.read(file))
  })

  it("is cut off when a file is far too long, and found out when it is too short", async () => {
    const { site, store, file, slice } = await setUp()
    site.files.file = new Uint8Array(2_000_000)
    await expect(store.read(file)).rejects.toThrow(/larger than/)
    site.files.file = FILE.subarray(0, 100)
    await expect(store.read(file)).rejects.toThrow("does not have the expected 200000 bytes")
    await expect(store.read(slice(500, 600))).rejects.toThrow("is shorter than expected")
  })

  it("behind a proxy that ignores revalidation still gives the new file", async () => {
    const { store, file } = await setUp({
      intercept: (_, response, { url }) => !url.includes("?") && !!response.end("old")
    })
    isFile(await store.read(file))
  })
})

describe("requests", () => {
  it("fetch only the range that is wanted", async () => {
    const { site, store, slice } = await setUp()
    expect(await store.read(slice(100, 350))).toEqual(FILE.slice(100, 350))
    expect(await store.read(slice(9, 9))).toHaveLength(0)
    expect(site.requests).toEqual([{ path: "file", range: "bytes=100-349", sent: 250 }])
  })

  it("are shared by concurrent callers, who each own their bytes", async () => {
    const { site, store, file } = await setUp({}, { cache: false })
    const [first, second] = await Promise.all([store.read(file), store.read(file)])
    structuredClone(first, { transfer: [first.buffer] })
    isFile(second)
    second.fill(0)
    isFile(await store.read(file))
    expect(site.requests).toHaveLength(1)
  })

  it("do not pass one URL's failure to a caller who has another", async () => {
    const { site, store, file } = await setUp()
    const results = await Promise.allSettled([store.read({ ...file, url: `${site.url}gone` }), store.read(file)])
    expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"])
  })

  it("keep to the concurrency", async () => {
    const held = gate()
    let [active, most] = [0, 0]
    const counting = (url, init) => {
      most = Math.max(most, ++active)
      return fetch(url, init).finally(() => active--)
    }
    const { site, store, add } = await setUp(held, { concurrency: 3, fetch: counting })
    const all = Promise.all(Array.from({ length: 20 }, (_, at) => store.read(add(`f${at}`, `content ${at}`))))
    await vi.waitFor(() => expect(site.requests).toHaveLength(3), 30_000)
    held.open()
    expect([(await all).length, most]).toEqual([20, 3])
  })

  it("go on for others when one caller aborts", async () => {
    const held = gate()
    const { store, file } = await setUp(held)
    const controller = new AbortController()
    const [leaving, staying] = [store.read(file, { signal: controller.signal }), store.read(file)]
    controller.abort("left the level")
    await expect(leaving).rejects.toBe("left the level")
    held.open()
    isFile(await staying)
  })

  it("stop when the last caller aborts, and free their slot", async () => {
    let closed = false
    const intercept = (_, response) =>
      !!response.on("close", () => {
        closed = true
      })
    const { site, store, file } = await setUp({ intercept }, { concurrency: 1 })
    const controller = new AbortController()
    const read = store.read(file, { signal: controller.signal })
    await vi.waitFor(() => expect(site.requests).toHaveLength(1), 30_000)
    controller.abort()
    await expect(read).rejects.toMatchObject({ name: "AbortError" })
    await vi.waitFor(() => expect(closed).toBe(true), 30_000)
    await expect(store.read(file, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" })
    site.options = {}
    isFile(await store.read(file))
  })

  it("survive a progress callback that throws", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {})
    const { store, file } = await setUp()
    isFile(await store.read(file, { onProgress: () => JSON.parse("{") }))
    expect(logged).toHaveBeenCalledWith(expect.any(SyntaxError))
    logged.mockRestore()
  })

  it("refuse settings that would hang", () => {
    expect(() => createStore({ concurrency: 0 })).toThrow("The store's concurrency must be 1 or more, not 0.")
  })
})

describe("the cache on disk", () => {
  it("serves a later store, by hash and whatever the URL, until it is cleared", async () => {
    const { site, store, again, file } = await setUp()
    await store.read(file)
    isFile(await again().read({ ...file, url: `${site.url}elsewhere` }))
    await store.clear()
    await store.read(file)
    expect(site.takePaths()).toEqual(["file", "file"])
  })

  it("replaces a damaged entry", async () => {
    const { site, store, again, file, cached } = await setUp()
    await store.read(file)
    writeFileSync(cached()[0], FILE.with(5, FILE[5] ^ 1))
    isFile(await again().read(file))
    isFile(await again().read(file))
    expect(site.requests).toHaveLength(2)
  })

  it("gives way to memory when it cannot be written, or is too small", async () => {
    const { site, again, file, cached } = await setUp()
    for (const store of [again({ location: join(folderOf({ taken: "" }), "taken") }), again({ maxBytes: 1000 })]) {
      isFile(await store.read(file))
      isFile(await store.read(file))
      expect(site.takePaths()).toEqual(["file"])
    }
    expect(cached()).toEqual([])
  })

  it("evicts what was used longest ago, and pointers last", async () => {
    const { site, again, add, cached } = await setUp({}, { retries: 0 })
    const [a, b, c, d] = [..."abcd"].map((name) => add(name, noise(name, 1000)))
    const store = again({ maxBytes: 3600 })
    await store.readLatest(`${site.url}index.html`, textOf)
    for (const file of [a, b, c, a, d]) await store.read(file)
    expect(cached().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThanOrEqual(3600)
    await site.close()
    const results = await Promise.allSettled([a, b, c, d].map((file) => again().read(file)))
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled", "fulfilled"])
    expect(await again().readLatest(`${site.url}index.html`, textOf)).toMatchObject({ offline: true })
  })
})

describe("a pointer file", () => {
  const parse = (bytes) => JSON.parse(textOf(bytes))

  it("is asked for every time, and the last accepted copy stands in for a server that is down", async () => {
    const { site, again, add } = await setUp({}, { retries: 0 })
    const { url } = add("catalog.json", "1")
    expect(await again().readLatest(url, parse)).toEqual({ value: 1, url, offline: false })
    add("catalog.json", "2")
    expect(await again().readLatest(url, parse)).toMatchObject({ value: 2 })
    add("catalog.json", "{")
    await expect(again().readLatest(url, parse)).rejects.toThrow(SyntaxError)
    site.options.intercept = (_, response) => !!response.writeHead(404).end()
    await expect(again().readLatest(url, parse)).rejects.toMatchObject({ code: "load.missing" })
    site.options.intercept = (_, response) => !!response.writeHead(502).end()
    expect(await again().readLatest(url, parse)).toEqual({ value: 2, url, offline: true })
  })

  it("does not wait long for a silent server", async () => {
    const { site, again, add } = await setUp()
    const { url } = add("catalog.json", "1")
    await again().readLatest(url, parse)
    site.options.intercept = () => true
    expect(await again().readLatest(url, parse)).toMatchObject({ value: 1, offline: true })
    expect(site.requests).toHaveLength(2)
  })

  it("is not taken from a damaged cache", async () => {
    const { site, again, add, cached } = await setUp({}, { retries: 0 })
    const { url } = add("catalog.json", "1")
    await again().readLatest(url, parse)
    writeFileSync(cached()[0], "0", { flag: "a" })
    await site.close()
    await expect(again().readLatest(url, parse)).rejects.toMatchObject({ code: "load.network" })
  })
})
