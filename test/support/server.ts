/** A static server on loopback, which can be told to misbehave. */
import { readFileSync } from "node:fs"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { extname, join, posix } from "node:path"
import { gzipSync } from "node:zlib"
import { afterAll } from "vitest"

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".wasm": "application/wasm",
  ".png": "image/png",
  ".wav": "audio/wav",
  ".ogg": "audio/ogg"
}

/** Files by path without a leading slash, or a folder on disk. Both are read at each request. */
type Files = Record<string, Uint8Array | string> | string

export interface ServerOptions {
  /** `false` answers a range request with 200 and the whole file. */
  ranges?: boolean
  /** Compresses every 200 answer. */
  gzip?: boolean
  /** The file to send, with status 200, in place of a missing one. */
  fallback?: string
  headers?: (path: string) => Record<string, string> | undefined
  /** Sees each request first, and may delay it. Gives `true` if it has dealt with the request itself. */
  intercept?: (path: string, response: ServerResponse, request: IncomingMessage) => unknown
}

const contentOf = (files: Files, path: string) => {
  if (typeof files !== "string") return Object.hasOwn(files, path) ? Buffer.from(files[path]) : undefined
  try {
    return readFileSync(join(files, posix.normalize(`/${path}`)))
  } catch {
    return undefined
  }
}

const running = new Set<() => Promise<void>>()
afterAll(() => Promise.all([...running].map((close) => close())))

/** Runs until `close`, or the end of the test file. `files` and `options` of the result may be changed meanwhile. */
export const serve = async (files: Files, options: ServerOptions = {}) => {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url!.split("?")[0]).slice(1)
    const logged = { path, range: request.headers.range, sent: 0 }
    site.requests.push(logged)
    const { ranges = true, gzip, fallback, headers, intercept } = site.options
    if ((await intercept?.(path, response, request)) === true) return

    const wanted = path === "" || path.endsWith("/") ? `${path}index.html` : path
    const own = contentOf(site.files, wanted)
    const content = own ?? (fallback === undefined ? undefined : contentOf(site.files, fallback))
    const send = (status: number, body: Uint8Array = new Uint8Array(), more = {}) => {
      const type = TYPES[extname(own ? wanted : (fallback ?? ""))] ?? "application/octet-stream"
      response.writeHead(status, { "content-type": type, "content-length": body.length, ...more, ...headers?.(path) })
      logged.sent = body.length
      response.end(body)
    }
    if (!content) return send(path === "favicon.ico" ? 204 : 404)
    const range = ranges && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "")
    if (!range) return gzip ? send(200, gzipSync(content), { "content-encoding": "gzip" }) : send(200, content)
    const start = Number(range[1])
    if (start >= content.length) return send(416, undefined, { "content-range": `bytes */${content.length}` })
    const part = content.subarray(start, range[2] ? Number(range[2]) + 1 : undefined)
    send(206, part, { "content-range": `bytes ${start}-${start + part.length - 1}/${content.length}` })
  })
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))
  const { port } = server.address() as AddressInfo
  const close = () =>
    new Promise<void>((resolve) => {
      running.delete(close)
      server.close(() => resolve())
      server.closeAllConnections()
    })
  running.add(close)
  const site = {
    /** Ends in a slash. */
    url: `http://127.0.0.1:${port}/`,
    port,
    files,
    options,
    /** `sent` counts the body's bytes. */
    requests: [] as { path: string; range?: string; sent: number }[],
    /** The paths asked for since the last call. */
    takePaths: () => site.requests.splice(0).map(({ path }) => path),
    close
  }
  return site
}
