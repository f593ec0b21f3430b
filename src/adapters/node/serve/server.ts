/** A read-only server for this machine alone. */
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { codeOf } from "../system-error.ts"
import { answerText, NOT_FOUND } from "./answers.ts"
import { type Middleware, type Mount, middlewareOf } from "./mounts.ts"

export class ListenError extends Data.TaggedError("ListenError")<{ readonly message: string }> {}

export interface PortChoice {
  /** With 0, the system picks a free one. */
  readonly port: number
  /** Whether to try the following ports if that one is taken. */
  readonly orNext: boolean
}

const ADDRESS = "127.0.0.1"
const PORTS_TO_TRY = 100
const METHODS = "GET, HEAD, OPTIONS"
const LOOPBACK_HOST = /^(([a-z\d-]+\.)*localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i

/** Judges a request's host, origin and method before `serve` sees it. */
export const guard = (request: IncomingMessage, response: ServerResponse, serve: Middleware): unknown => {
  const { host = "", origin = "" } = request.headers
  // A web site can point its own name at 127.0.0.1 and then read from here as its own origin. Its Host shows that.
  if (!LOOPBACK_HOST.test(host)) return answerText(403, `Ask for localhost or ${ADDRESS}.`)(request, response)
  const trusted = LOOPBACK_HOST.test(/^https?:\/\/(.*)$/.exec(origin)?.[1] ?? "")
  response.setHeader("Vary", "Origin")
  if (trusted) response.setHeader("Access-Control-Allow-Origin", origin)
  if (request.method === "GET" || request.method === "HEAD") {
    return serve(request, response, () => NOT_FOUND(request, response))
  }
  if (request.method !== "OPTIONS")
    return answerText(405, "Files can only be read.", { Allow: METHODS })(request, response)
  if (trusted) {
    response.setHeader("Access-Control-Allow-Methods", METHODS)
    response.setHeader("Access-Control-Allow-Headers", request.headers["access-control-request-headers"] ?? "Range")
  }
  return response.writeHead(204, { Allow: METHODS }).end()
}

const listen = async (serve: Middleware, { port: first, orNext }: PortChoice): Promise<Server> => {
  for (let port = first; ; port++) {
    const server = createServer((request, response) => guard(request, response, serve))
    try {
      return await new Promise((resolve, reject) =>
        server.on("error", reject).listen(port, ADDRESS, () => resolve(server))
      )
    } catch (cause) {
      // Windows refuses the ports that Hyper-V has set aside.
      const because = { EADDRINUSE: "another program has it", EACCES: "permission is denied" }[codeOf(cause)]
      if (because && orNext && port < first + PORTS_TO_TRY) continue
      throw new ListenError({ message: `Cannot listen on port ${port}: ${because ?? (cause as Error).message}.` })
    }
  }
}

const close = (server: Server): Promise<unknown> =>
  new Promise((resolve) => {
    server.close(resolve)
    server.closeAllConnections()
  })

/** Serves the mounts until the scope ends. Gives the server's URL, which ends with a slash. */
export const serveMounts = (
  mounts: readonly Mount[],
  choice: PortChoice
): Effect.Effect<string, ListenError, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.tryPromise({ try: () => listen(middlewareOf(mounts), choice), catch: (cause) => cause as ListenError }),
    (server) => Effect.promise(() => close(server))
  ).pipe(Effect.map((server) => `http://${ADDRESS}:${(server.address() as AddressInfo).port}/`))
