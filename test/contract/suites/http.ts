import * as Effect from "effect/Effect"
import type { Http, HttpRequest } from "../../../src/ports/http.ts"
import { assert, type Checks, equal, failureOf, pattern, pause, run, utf8 } from "./check.ts"

export const BIG = pattern(300_000)

/** What must be served below `base`. */
export const SERVED = { digits: utf8("0123456789"), empty: utf8(""), big: BIG, "hit #1.png": utf8("hit") }

export interface HttpSubject {
  /** For `serverChecks`, it must give up a silent connection within a few seconds. */
  readonly http: Http["Service"]
  /** Ends in a slash. */
  readonly base: string
}

const get = ({ http, base }: HttpSubject, path: string, more: Partial<HttpRequest> = {}) =>
  http.get({ url: base + path, maxBytes: BIG.length, ...more })

export const httpChecks: Checks<HttpSubject> = {
  "gets each file whole": async (subject) => {
    for (const [name, content] of Object.entries(SERVED)) {
      const path = encodeURIComponent(name)
      const { status, url, bytes } = await run(get(subject, path))
      equal([status, url, bytes], [200, subject.base + path, content])
    }
  },
  "a 404 is an answer with no body": async (subject) => {
    const { status, bytes } = await run(get(subject, "no", { maxBytes: 0 }))
    equal([status, bytes], [404, utf8("")])
  },
  "a range leaves its end out, and headers ignore case": async (subject) => {
    const { status, bytes, header } = await run(get(subject, "digits", { range: { start: 2, end: 5 } }))
    equal([status, bytes, header("Content-Range"), header("x-no")], [206, utf8("234"), "bytes 2-4/10", undefined])
  },
  "a range stops at the end of the file": async (subject) => {
    equal((await run(get(subject, "digits", { range: { start: 8, end: 99 } }))).bytes, utf8("89"))
    equal((await run(get(subject, "digits", { range: { start: 10, end: 99 } }))).status, 416)
  },
  "takes a body of just the limit, and not one byte more": async (subject) => {
    equal((await run(get(subject, "digits", { maxBytes: 10 }))).bytes.length, 10)
    const { _tag, reason, url } = await failureOf(get(subject, "digits", { maxBytes: 9 }))
    equal([_tag, reason, url], ["HttpError", "too-large", `${subject.base}digits`])
  },
  "progress rises to the size": async (subject) => {
    const seen: number[] = []
    await run(get(subject, "big", { onProgress: (loaded) => seen.push(loaded) }))
    equal(
      seen,
      seen.toSorted((a, b) => a - b)
    )
    equal(seen.at(-1), BIG.length)
  }
}

/** The server's count of unfinished answers falls to zero. */
const connectionsClose = async (subject: HttpSubject) => {
  while ((await run(get(subject, "unfinished", { fresh: true }))).bytes[0] !== 0) await pause(10)
}

/** For adapters that use a network, against the routes of `../http-routes.ts`. */
export const serverChecks: Checks<HttpSubject> = {
  "follows a redirect and tells where it led": async (subject) => {
    const { url, bytes } = await run(get(subject, "moved"))
    equal([url, bytes], [`${subject.base}digits`, SERVED.digits])
  },
  "a 500 is an answer with no body": async (subject) => {
    const { status, bytes } = await run(get(subject, "broken"))
    equal([status, bytes], [500, utf8("")])
  },
  "decodes gzip, and limits the decoded size": async (subject) => {
    equal((await run(get(subject, "gzip"))).bytes, BIG)
    equal((await failureOf(get(subject, "gzip", { maxBytes: BIG.length - 1 }))).reason, "too-large")
  },
  "a server may ignore a range": async (subject) => {
    const { status, bytes } = await run(get(subject, "no-ranges", { range: { start: 2, end: 5 } }))
    equal([status, bytes], [200, SERVED.digits])
  },
  "a range of a file that is stored compressed brings all of it, or fails": async (subject) => {
    for (const start of [0, 12]) {
      const request = get(subject, "stored-gzip", { range: { start, end: start + 3 }, fresh: true })
      const seen = await run(
        Effect.match(request, {
          onSuccess: ({ status, bytes }) => [status, bytes],
          onFailure: ({ reason }) => [reason]
        })
      )
      // Chromium shows a page nothing of such an answer.
      equal(seen, "document" in globalThis ? ["network"] : [200, BIG])
    }
  },
  "a fresh request reaches the server": async (subject) => {
    const first = await run(get(subject, "counter"))
    const second = await run(get(subject, "counter", { fresh: true }))
    assert(second.bytes[0] > first.bytes[0], "the count has risen")
  },
  "a dropped or silent connection is a network failure that names the URL": async (subject) => {
    const fails = async (path: string) => {
      const { reason, message } = await failureOf(get(subject, path))
      equal([path, reason, message.includes(subject.base + path)], [path, "network", true])
    }
    await Promise.all(["dropped", "cut-short", "silent", "stalled"].map(fails))
    await connectionsClose(subject)
  },
  "gives up an endless body, and hangs up": async (subject) => {
    equal((await failureOf(get(subject, "endless", { maxBytes: 20_000 }))).reason, "too-large")
    await connectionsClose(subject)
  },
  "an interruption hangs up": async (subject) => {
    const stop = new AbortController()
    const request = get(subject, "endless", { maxBytes: Infinity, onProgress: () => stop.abort() })
    equal((await Effect.runPromiseExit(request, { signal: stop.signal }))._tag, "Failure")
    await connectionsClose(subject)
  }
}
