/** Pointer files, which change under one name: asked for every time, with the last good copy kept for offline. */
import * as Effect from "effect/Effect"
import { concatBytes, equalBytes } from "../../../domain/bytes/bytes.ts"
import { MAX_STORED_JSON_BYTES } from "../../../domain/limits.ts"
import { decodeUtf8, encodeUtf8 } from "../../../domain/text/encoding.ts"
import type { Load } from "../promises.ts"
import { AssetError, type Latest } from "../types.ts"
import { refuseOvergrown } from "./json-size.ts"
import type { Shelf } from "./shelf.ts"
import { type Answer, type Attempt, isLocal, type Transport } from "./transport.ts"

export interface Pointer<A> {
  readonly url: string
  /** A copy that this refuses is not kept. It sees the kept copy too, so expiry and signatures hold offline. */
  readonly parse: (bytes: Uint8Array) => Load<A>
  /** For a pointer that is only a part of `url`, such as the manifest in a ZIP. */
  readonly fetch?: (attempt: Attempt) => Load<Answer>
  /** Fail where the server cannot be reached, although a copy is kept. */
  readonly onlineOnly?: boolean
}

export type ReadLatest = <A>(pointer: Pointer<A>) => Load<Latest<A> & Pick<Answer, "header">>

/** How long a silent server may hold up a game that could start without it. */
const PATIENCE_MS = 4000
const NEWLINE = 10

/** A query is often a token or a timestamp, but may also select the content, so it is part of the name. */
const nameOf = (url: string): string => `latest ${url}`

export const makeReadLatest = (transport: Transport, shelf: Shelf): ReadLatest =>
  Effect.fnUntraced(function* <A>({ url, parse, fetch, onlineOnly }: Pointer<A>) {
    const download = fetch ?? ((attempt: Attempt) => transport.whole(url, MAX_STORED_JSON_BYTES, attempt))
    const ask = (attempt: Attempt): Load<Answer> => Effect.flatMap(download(attempt), refuseOvergrown)
    // The record is the URL after redirects, a newline, and the file.
    const kept = isLocal(url) ? undefined : yield* shelf.recall(nameOf(url))
    const fallback = onlineOnly ? undefined : kept

    let heard = false
    const onProgress = (): void => {
      heard = true
    }
    const silence = Effect.gen(function* () {
      do {
        heard = false
        yield* Effect.sleep(PATIENCE_MS)
      } while (heard)
      return yield* Effect.fail(new AssetError("load.network", `${url} does not answer.`, url))
    })
    const attempt: Attempt = { caches: "revalidate", urgent: true, onProgress }
    const answer = yield* fallback
      ? Effect.catch(Effect.raceFirst(ask({ ...attempt, retries: 2 }), silence), (error) =>
          error.code === "load.network" ? Effect.succeed(fallback) : Effect.fail(error)
        )
      : ask(attempt)

    if (answer instanceof Uint8Array) {
      const split = answer.indexOf(NEWLINE)
      const value = yield* parse(answer.subarray(split + 1))
      return { value, url: decodeUtf8(answer.subarray(0, split)) ?? url, offline: true, header: () => undefined }
    }
    const record = concatBytes([encodeUtf8(`${answer.url}\n`), answer.bytes])
    const value = yield* parse(answer.bytes)
    if (!isLocal(url) && !(kept && equalBytes(kept, record))) yield* shelf.remember(nameOf(url), record)
    return { value, url: answer.url, offline: false, header: answer.header }
  })
