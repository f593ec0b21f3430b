/** From a request to whatever answers it. Fits `node:http` and any server with Connect's middleware, such as Vite. */
import type { IncomingMessage, ServerResponse } from "node:http"
import { type Answer, answerText } from "./answers.ts"

/** `path` is decoded and relative to the mount. It has no `..`, no dot file, no backslash and no control character. */
export type Route = (path: string) => Answer | undefined | Promise<Answer | undefined>

export interface Mount {
  /** Starts and ends with a slash, and is not encoded. */
  readonly at: string
  readonly route: Route
}

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void

const UNSAFE = /(^|\/)[./]|[\\\p{Cc}]/u

const pathOf = ({ url = "" }: IncomingMessage): string | undefined => {
  try {
    return decodeURIComponent(url.split(/[?#]/, 1)[0])
  } catch {
    return undefined
  }
}

const find = async (mounts: readonly Mount[], path: string): Promise<Answer | undefined> => {
  for (const { at, route } of mounts) {
    const rest = path.slice(at.length)
    const answer = path.startsWith(at) && !UNSAFE.test(rest) && (await route(rest))
    if (answer) return answer
  }
  return undefined
}

/** The first mount that knows a path answers a GET or a HEAD for it. All else goes to `next`. */
export const middlewareOf =
  (mounts: readonly Mount[]): Middleware =>
  async (request, response, next) => {
    const path = pathOf(request)
    if (path === undefined || (request.method !== "GET" && request.method !== "HEAD")) return next()
    try {
      const answer = await find(mounts, path)
      await (answer ? answer(request, response) : next())
    } catch (cause) {
      // Also how a download ends that the other side has dropped.
      if (response.headersSent) response.destroy()
      else answerText(500, (cause as Error).message)(request, response)
    }
  }
