/** Unverified bytes from a server or a disk. Everything that a server may get wrong short of the content ends here. */
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { concatBytes } from "../../../domain/bytes/bytes.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import type { Http, HttpRequest, HttpResponse } from "../../../ports/http.ts"
import type { Host } from "../host.ts"
import type { Load } from "../promises.ts"
import { AssetError } from "../types.ts"
import { recentBytes } from "./recent.ts"

export interface Attempt {
  /**
   * By default any cached copy will do. `revalidate` makes the browser ask the server. `bypass` also adds a query
   * that no cache has seen, for a proxy that ignores that request, or a damaged copy whose ETag is still good.
   */
  readonly caches?: "revalidate" | "bypass"
  readonly onProgress?: (loaded: number) => void
  /** Does not queue behind other requests. */
  readonly urgent?: boolean
  /** Fewer than the store's own. */
  readonly retries?: number
}

export type Answer = Omit<HttpResponse, "status">

export interface Transport {
  readonly whole: (url: string, maxBytes: number, attempt: Attempt) => Load<Answer>
  /** Fewer bytes than asked for mean that the file ends early. */
  readonly range: (url: string, start: number, end: number, attempt: Attempt) => Load<Uint8Array>
  readonly lengthOf: (url: string, attempt: Attempt) => Load<number>
  /** Drops the whole file that a server sent in place of a range. */
  readonly forget: (url: string) => void
}

export interface TransportSettings {
  readonly concurrency: number
  readonly retries: number
  readonly disk: Host["disk"]
}

const MIB = 1024 * 1024
/** Of an answer to a range request, which may be the whole file. */
const MAX_UNRANGED_BYTES = 1024 * MIB
const KEPT_WHOLE_BYTES = 128 * MIB
const FIRST_PAUSE_MS = 200
const LONGEST_PAUSE_MS = 10_000

export const isLocal = (url: string): boolean => url.startsWith("file:")

/** A failure that another try may not meet. */
class Transient extends AssetError {
  pauseMs = 0
}

/** No status came, or the body broke off. */
class Unanswered extends Transient {}

/** A range that starts after the end of the file. */
class PastEnd extends AssetError {}

/** `Retry-After` is seconds or a date. A date counts from the server's own clock, where that can be seen. */
export const askedPauseMs = (header: HttpResponse["header"]): number => {
  const asked = header("retry-after") ?? ""
  return /^\d*$/.test(asked)
    ? Number(asked) * 1000
    : Date.parse(asked) - (Date.parse(header("date") ?? "") || Date.now()) || 0
}

const statusError = (url: string, { status, header }: HttpResponse): AssetError => {
  const message = `The server answered ${status} for ${url}.`
  if (status === 404 || status === 410) return new AssetError("load.missing", message, url)
  if (status === 416) return new PastEnd("load.integrity", `${url} is shorter than expected.`, url)
  if (status < 500 && status !== 408 && status !== 429) return new AssetError("load.refused", message, url)
  return Object.assign(new Transient("load.network", message, url), { pauseMs: askedPauseMs(header) })
}

const withRetries = <A>(load: Load<A>, retries: number, pauseMs = FIRST_PAUSE_MS): Load<A> =>
  Effect.catch(load, (error) => {
    if (!(error instanceof Transient) || retries <= 0) return Effect.fail(error)
    // Jitter keeps the players of a restarted server from all coming back at once.
    const waitMs = Math.min(LONGEST_PAUSE_MS, Math.max(error.pauseMs, pauseMs * (0.5 + Math.random() / 2)))
    return Effect.andThen(Effect.sleep(waitMs), withRetries(load, retries - 1, pauseMs * 2))
  })

const unseen = (url: string): string => {
  const changed = new URL(url)
  if (!changed.protocol.startsWith("http")) return url
  changed.search += `${changed.search ? "&" : ""}fresh=${Math.random().toString(36).slice(2)}`
  return changed.href
}

/**
 * Where a part starts, and the whole file's length. A server on another origin hides this header unless it lists it in
 * `Access-Control-Expose-Headers`, and one that is malformed counts as hidden. A proxy may repeat it.
 */
const declaredRange = ({ header }: Answer): { first?: number; length?: number } => {
  const [, first, length] =
    /^(?:bytes(?:[ =]|: ?))?(\d+)-\d+\/(\d+|\*)(?:,|$)/i.exec(header("content-range") ?? "")?.map(Number) ?? []
  return { first, length: (Number.isSafeInteger(length) && length) || undefined }
}

const httpTransport = (http: Http["Service"], { concurrency, retries }: TransportSettings): Transport => {
  const slots = Semaphore.makeUnsafe(concurrency)
  const kept = recentBytes(KEPT_WHOLE_BYTES)
  const ranged = new Set<string>()
  const gates = new Map<string, Semaphore.Semaphore>()

  const send = (url: string, request: Pick<HttpRequest, "maxBytes" | "range">, attempt: Attempt) => {
    const { caches, onProgress, urgent } = attempt
    const get = http.get({ ...request, url: caches === "bypass" ? unseen(url) : url, fresh: !!caches, onProgress })
    return (urgent ? get : slots.withPermit(get)).pipe(
      Effect.mapError(({ reason, message }) =>
        reason === "network"
          ? new Unanswered("load.network", message, url)
          : new AssetError("load.integrity", message, url)
      ),
      Effect.flatMap((response) =>
        response.status >= 200 && response.status < 300
          ? Effect.succeed(response)
          : Effect.fail(statusError(url, response))
      )
    )
  }
  const retried = <A>(load: Load<A>, attempt: Attempt): Load<A> =>
    withRetries(load, Math.min(retries, attempt.retries ?? retries))
  const whole: Transport["whole"] = (url, maxBytes, attempt) => retried(send(url, { maxBytes }, attempt), attempt)

  /** A compressed file ends sooner than its content. Asking for its first byte finds that out, and brings it whole. */
  const sendRange = (url: string, start: number, end: number, attempt: Attempt): Load<HttpResponse> =>
    Effect.catch(send(url, { range: { start, end }, maxBytes: MAX_UNRANGED_BYTES }, attempt), (error) =>
      error instanceof PastEnd && start > 0 && !ranged.has(url)
        ? Effect.flatMap(sendRange(url, 0, 1, attempt), (first) =>
            first.status === 206 ? Effect.fail(error) : Effect.succeed(first)
          )
        : Effect.fail(error)
    )

  /** Until a URL is known to serve ranges, one request goes at a time: each might bring the whole file. */
  const part = (url: string, start: number, end: number, attempt: Attempt) => {
    const cut = (all: Uint8Array) => ({ bytes: all.subarray(start, end), length: all.length })
    const askBy = (request: Load<HttpResponse>) =>
      Effect.suspend((): Load<{ bytes: Uint8Array; length?: number }> => {
        const all = kept.get(url)
        if (all) return Effect.succeed(cut(all))
        return Effect.flatMap(request, (response) => {
          if (response.status === 206) {
            ranged.add(url)
            const { first = start, length } = declaredRange(response)
            if (first > start) {
              return Effect.fail(new AssetError("load.integrity", `The server sent another part of ${url}.`, url))
            }
            // A cache that stores blocks may send more than was asked for, on either side.
            return Effect.succeed({ bytes: response.bytes.subarray(start - first, end - first), length })
          }
          kept.set(url, response.bytes)
          return Effect.succeed(cut(response.bytes))
        })
      })
    const ask = askBy(Effect.suspend(() => sendRange(url, start, end, attempt)))
    const gate = gates.get(url) ?? Semaphore.makeUnsafe(1)
    gates.set(url, gate)
    const first = gate.withPermit(Effect.suspend(() => (ranged.has(url) ? Effect.succeed(undefined) : ask)))
    const tries = retried(
      Effect.flatMap(first, (answer) => (answer ? Effect.succeed(answer) : ask)),
      attempt
    )
    // Chromium fails a range of a compressed file just as it does a dead server. Only a plain request tells them apart.
    return Effect.catch(tries, (error) =>
      error instanceof Unanswered && !ranged.has(url)
        ? gate.withPermit(askBy(send(url, { maxBytes: MAX_UNRANGED_BYTES }, attempt)))
        : Effect.fail(error)
    )
  }

  return {
    whole,
    // A server may cap the length of a range, so the rest is asked for until the file ends.
    range: Effect.fnUntraced(function* (url, start, end, attempt) {
      const parts: Uint8Array[] = []
      for (let at = start; at < end; ) {
        const onProgress = (loaded: number): void => attempt.onProgress?.(at - start + loaded)
        const { bytes, length = end } = yield* part(url, at, end, { ...attempt, onProgress })
        parts.push(bytes)
        at += bytes.length
        if (bytes.length === 0 || at >= length) break
      }
      return concatBytes(parts)
    }),
    lengthOf: Effect.fnUntraced(function* (url, attempt) {
      const { length } = yield* part(url, 0, 1, attempt)
      if (length !== undefined) return length
      const { bytes } = yield* whole(url, MAX_UNRANGED_BYTES, attempt)
      kept.set(url, bytes)
      return bytes.length
    }),
    forget: kept.delete
  }
}

const diskTransport = (disk: Host["disk"]): Transport => {
  const onDisk = <A>(
    url: string,
    work: (fs: FileSystem["Service"], path: string) => Effect.Effect<A, { reason: string; message: string }>
  ): Load<A> =>
    disk
      ? FileSystem.use((fs) => work(fs, disk.pathOf(url))).pipe(
          Effect.provide(disk.layer),
          Effect.mapError(
            ({ reason, message }) =>
              new AssetError(reason === "missing" ? "load.missing" : "load.refused", message, url)
          )
        )
      : Effect.fail(new AssetError("load.refused", `A browser cannot read ${url}. Serve the game over HTTP.`, url))
  const range = (url: string, start: number, end: number) => onDisk(url, (fs, path) => fs.readRange(path, start, end))
  return {
    whole: (url, maxBytes) =>
      Effect.map(range(url, 0, maxBytes + 1), (bytes) => ({ url, bytes, header: () => undefined })),
    range,
    lengthOf: (url) =>
      onDisk(url, (fs, path) =>
        fs.realPath(path).pipe(
          Effect.flatMap((real) => fs.statMany([real])),
          Effect.flatMap(([stat]) =>
            stat
              ? Effect.succeed(stat.byteLength)
              : Effect.fail({ reason: "missing", message: `Cannot read "${path}": it does not exist.` })
          )
        )
      ),
    forget: () => {}
  }
}

export const makeTransport = (http: Http["Service"], settings: TransportSettings): Transport => {
  const remote = httpTransport(http, settings)
  const local = diskTransport(settings.disk)
  const at = (url: string): Transport => (isLocal(url) ? local : remote)
  return {
    whole: (url, ...rest) => at(url).whole(url, ...rest),
    range: (url, ...rest) => at(url).range(url, ...rest),
    lengthOf: (url, attempt) => at(url).lengthOf(url, attempt),
    forget: remote.forget
  }
}
