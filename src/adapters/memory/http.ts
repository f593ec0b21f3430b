import type * as Layer from "effect/Layer"
import type { Http } from "../../ports/http.ts"
import { fetchHttpLayer } from "../portable/http.ts"

/** Serves `files`, keyed by URL, as a static server that knows ranges would. */
export const memoryHttpLayer = (files: ReadonlyMap<string, Uint8Array>): Layer.Layer<Http> =>
  fetchHttpLayer({
    fetch: async (url, init) => {
      const bytes = files.get(url)
      if (!bytes) return new Response(null, { status: 404 })
      const range = /^bytes=(\d+)-(\d+)$/.exec(new Headers(init.headers).get("range") ?? "")
      if (!range) return new Response(bytes.slice())
      const start = Number(range[1])
      if (start >= bytes.length) return new Response(null, { status: 416 })
      const part = bytes.slice(start, Number(range[2]) + 1)
      const headers = { "content-range": `bytes ${start}-${start + part.length - 1}/${bytes.length}` }
      return new Response(part, { status: 206, headers })
    }
  })
