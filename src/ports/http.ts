import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

/** How the `Http` port fails, when no whole answer came. An answer with any status is no error. */
export class HttpError extends Data.TaggedError("HttpError")<{
  /** `network` covers a refused, dropped or stalled connection. */
  readonly reason: "network" | "too-large"
  readonly url: string
  readonly message: string
  /** For a body that broke off: the answer as far as it came, so that the rest can be asked for. */
  readonly partial?: HttpResponse
}> {}

export interface HttpRequest {
  readonly url: string
  /** Asks for the bytes from `start` up to `end`. A server may answer 200 with the whole file all the same. */
  readonly range?: { readonly start: number; readonly end: number }
  /** The body is given up once it grows past this, whatever the headers declare. */
  readonly maxBytes: number
  /** A tighter limit for a body that comes with a `Content-Encoding`, of which a few megabytes may hold gigabytes. */
  readonly maxInflatedBytes?: number
  /** Do not answer from an HTTP cache without asking the server. */
  readonly fresh?: boolean
  /** Pass the host's HTTP cache by altogether. */
  readonly uncached?: boolean
  /** Called with the number of decoded bytes so far. */
  readonly onProgress?: (loaded: number) => void
}

export interface HttpResponse {
  readonly status: number
  /** After redirects. */
  readonly url: string
  readonly header: (name: string) => string | undefined
  /** Decoded, if it came compressed. Empty unless the status is 2xx. */
  readonly bytes: Uint8Array
}

/** The server-sent events of one name. */
export interface EventStream {
  readonly url: string
  readonly event: string
  /** Whether listening keeps a Node or Deno process alive. */
  readonly keepAlive: boolean
  readonly until: AbortSignal
}

/** GET, and nothing else. Any status is an answer, not an error; interrupting the effect aborts the request. */
export class Http extends Context.Service<
  Http,
  { readonly get: (request: HttpRequest) => Effect.Effect<HttpResponse, HttpError> }
>()("ashfox/Http") {}
