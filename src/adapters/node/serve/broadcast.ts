import type { ServerResponse } from "node:http"
import type { Answer } from "./answers.ts"

/** A stream of server-sent events of one name. Whoever connects gets the latest at once. */
export interface Broadcast {
  readonly answer: Answer
  readonly send: (data: unknown) => void
  readonly close: () => void
}

export const makeBroadcast = (event: string): Broadcast => {
  const listeners = new Set<ServerResponse>()
  // A comment, so that the headers go out although there is no event yet.
  let latest = ":\n\n"
  return {
    answer: (request, response) => {
      response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store, no-transform" })
      if (request.method === "HEAD" || response.destroyed) return void response.end()
      response.write(latest)
      listeners.add(response)
      response.on("close", () => listeners.delete(response))
    },
    send: (data) => {
      latest = `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`
      for (const listener of listeners) listener.write(latest)
    },
    close: () => {
      for (const listener of listeners) listener.end()
      listeners.clear()
    }
  }
}
