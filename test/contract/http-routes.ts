/** The server side of the HTTP port's suite: plain files, and each way in which a server misbehaves. */
import type { ServerResponse } from "node:http"
import { gzipSync } from "node:zlib"
import { serve } from "../support/server.ts"
import { BIG, SERVED } from "./suites/http.ts"

/** Gives the URL to run the suite against. */
export const serveHttpSuite = async () => {
  let [visits, unfinished] = [0, 0]
  const holdOpen = (response: ServerResponse) => {
    unfinished++
    return response.on("close", () => unfinished--)
  }
  const routes: Record<string, (response: ServerResponse) => unknown> = {
    moved: (response) => response.writeHead(302, { location: "/digits" }).end(),
    broken: (response) => response.writeHead(500).end("Sorry."),
    gzip: (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(BIG)),
    "no-ranges": (response) => response.end(SERVED.digits),
    counter: (response) => response.writeHead(200, { "cache-control": "max-age=600" }).end(Uint8Array.of(++visits)),
    unfinished: (response) => response.end(Uint8Array.of(unfinished)),
    dropped: (response) => response.destroy(),
    "cut-short": (response) =>
      response.writeHead(200, { "content-length": 99 }).write("part", () => response.destroy()),
    silent: holdOpen,
    stalled: (response) => holdOpen(response).write("part"),
    endless: (response) => {
      const timer = setInterval(() => response.write(new Uint8Array(8192)), 5)
      holdOpen(response).on("close", () => clearInterval(timer))
    }
  }
  const site = await serve(
    { ...SERVED, "stored-gzip": gzipSync(BIG) },
    {
      headers: (path) => (path === "stored-gzip" ? { "content-encoding": "gzip" } : undefined),
      intercept: (path, response) => {
        // A browser runs the suite from a page of another origin.
        response.setHeader("access-control-allow-origin", "*").setHeader("access-control-expose-headers", "*")
        routes[path]?.(response)
        return path in routes
      }
    }
  )
  return site.url
}
