/** Plain `fetch`, which every host has. Effect's HttpClient would add 21 kB, and headers that need a CORS preflight. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { concatBytes } from "../../domain/base/bytes/bytes.ts"
import { Http, HttpError, type HttpRequest, type HttpResponse } from "../../ports/http.ts"

export interface FetchOptions {
  /** Stands in for the host's `fetch`, to add credentials or headers. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>
  /** A request that receives nothing for this long fails. 30 s by default. */
  readonly stallMs?: number
}

const isCompressed = ({ headers }: Response): boolean =>
  /\b(gzip|deflate|br|zstd)\b/i.test(headers.get("content-encoding") ?? "")

const networkError = (url: string, cause: unknown, partial?: HttpResponse): HttpError => {
  if (cause instanceof HttpError) return cause
  const { message, cause: inner } = cause as Error
  const detail = inner instanceof Error && inner.message ? inner.message : message
  return new HttpError({ reason: "network", url, message: `${url} failed: ${detail}.`, partial })
}

const readBody = async (response: Response, request: HttpRequest, onChunk: (chunk: Uint8Array) => void) => {
  const reader = response.ok ? response.body?.getReader() : undefined
  let loaded = 0
  for (let step = await reader?.read(); step && !step.done; step = await reader?.read()) {
    loaded += step.value.length
    if (loaded > request.maxBytes) {
      // A site bundled into one page can be larger than any room that a caller leaves for an error page.
      const message = response.headers.get("content-type")?.startsWith("text/html")
        ? `The server sent a large web page in place of ${request.url}. Check that the file was deployed.`
        : `${request.url} is larger than the expected ${request.maxBytes} bytes.`
      throw new HttpError({ reason: "too-large", url: request.url, message })
    }
    if (loaded > (request.maxInflatedBytes ?? loaded) && isCompressed(response)) {
      const message = `${request.url} inflates to over ${request.maxInflatedBytes} bytes. Serve it without Content-Encoding.`
      throw new HttpError({ reason: "too-large", url: request.url, message })
    }
    onChunk(step.value)
    request.onProgress?.(loaded)
  }
}

/**
 * A range counts the bytes of the compressed file (RFC 9110, 14.1.2), and such a part cannot be decoded. `fetch` asks
 * for no compression with a range, but a bucket sends a file as it was uploaded.
 */
const isCompressedPart = (response: Response): boolean => response.status === 206 && isCompressed(response)

const get = async (request: HttpRequest, options: FetchOptions, signal: AbortSignal): Promise<HttpResponse> => {
  const { url, range, fresh, uncached } = request
  const { fetch: send = fetch, stallMs = 30_000 } = options
  const controller = new AbortController()
  signal.addEventListener("abort", () => controller.abort())
  let timer: ReturnType<typeof setTimeout> | undefined
  const rearm = (): void => {
    clearTimeout(timer)
    timer = setTimeout(() => controller.abort(new Error(`nothing arrived for ${stallMs} ms`)), stallMs)
  }
  try {
    rearm()
    const response = await send(url, {
      signal: controller.signal,
      headers: range ? { range: `bytes=${range.start}-${range.end - 1}` } : {},
      cache: uncached ? "no-store" : fresh ? "no-cache" : "default"
    })
    // Not awaited, so that this request is given up as the next one starts.
    if (range && isCompressedPart(response)) return get({ ...request, range: undefined }, options, signal)
    const chunks: Uint8Array[] = []
    const header = (name: string): string | undefined => response.headers.get(name) ?? undefined
    const answer = () => ({ status: response.status, url: response.url || url, header, bytes: concatBytes(chunks) })
    await readBody(response, request, (chunk) => {
      chunks.push(chunk)
      rearm()
    }).catch((cause) => {
      throw cause instanceof HttpError || signal.aborted ? cause : networkError(url, cause, answer())
    })
    return answer()
  } finally {
    clearTimeout(timer)
    // Frees the connection of a body that was not read to its end.
    controller.abort()
  }
}

export const makeFetchHttp = (options: FetchOptions = {}): Http["Service"] => ({
  get: (request) =>
    Effect.tryPromise({
      try: (signal) => get(request, options, signal),
      catch: (cause) => networkError(request.url, cause)
    })
})

/**
 * The `Http` port on `fetch`. Each host's layer has one already: provide this before it to add credentials or headers.
 *
 * @example
 * ```ts
 * import { fetchHttpLayer, nodeLayer, verify } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const http = fetchHttpLayer({
 *   fetch: (url, init) => {
 *     const headers = new Headers(init.headers)
 *     headers.set("Authorization", "Bearer my-token")
 *     return fetch(url, { ...init, headers })
 *   }
 * })
 * const check = Effect.provide(verify("https://cdn.example.com/game-assets/"), http)
 * const { kind } = await Effect.runPromise(Effect.provide(check, nodeLayer()))
 * console.log(kind) // => "pack"
 * ```
 */
export const fetchHttpLayer = (options?: FetchOptions): Layer.Layer<Http> => Layer.succeed(Http, makeFetchHttp(options))
