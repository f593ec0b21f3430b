/** Ways to answer a GET or a HEAD. Content comes with ranges and an ETag, whether it lies in memory or on disk. */
import { hash } from "node:crypto"
import { open } from "node:fs/promises"
import type { IncomingMessage, ServerResponse } from "node:http"
import { pipeline } from "node:stream/promises"
import { isMissing } from "../system-error.ts"
import { PLAIN_TEXT } from "./media-types.ts"

export type Answer = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>

export type HeaderFields = Readonly<Record<string, string>>

export interface Presentation {
  readonly type: string
  /** By default made from the bytes, or from the file's size and times. */
  readonly tag?: string
  /** Whether this URL never gives other bytes. */
  readonly immutable?: boolean
  /** Pages of other origins may read these too. */
  readonly headers?: HeaderFields
}

/** From `start` up to `end`. */
interface Part {
  readonly start: number
  readonly end: number
}

const setHeaders = (response: ServerResponse, headers: HeaderFields): void => {
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
  const exposed = ["ETag", "Accept-Ranges", "Content-Range", ...Object.keys(headers)]
  response.setHeader("Access-Control-Expose-Headers", exposed.join(", "))
  response.setHeader("X-Content-Type-Options", "nosniff")
}

export const answerText =
  (status: number, text: string, headers: HeaderFields = {}): Answer =>
  (_, response) => {
    const body = Buffer.from(`${text}\n`)
    setHeaders(response, headers)
    response.writeHead(status, {
      "Content-Type": PLAIN_TEXT,
      "Content-Length": body.length,
      "Cache-Control": "no-store"
    })
    response.end(body)
  }

export const NOT_FOUND = answerText(404, "There is no such file.")

/** RFC 9110 lets a server ignore a Range that it does not like, so anything but one valid range gives nothing. */
const rangeOf = (header: string, size: number): Part | undefined => {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header) ?? []
  if (!first) return last ? { start: Math.max(0, size - Number(last)), end: size } : undefined
  if (last && Number(last) < Number(first)) return undefined
  return { start: Number(first), end: last ? Math.min(size, Number(last) + 1) : size }
}

/** Whether a list of ETags has `etag`. A weak tag will do for a cache, but does not vouch for the bytes. */
const lists = (header: string, etag: string, comparison: "weak" | "strong"): boolean =>
  header.split(",").some((one) => ["*", etag, comparison === "weak" && `W/${etag}`].includes(one.trim()))

/** Writes the status and the headers. Gives the part of the content to send, or ends a response that has none. */
const begin = (
  { method, headers }: IncomingMessage,
  response: ServerResponse,
  size: number,
  { type, tag, immutable, headers: extra = {} }: Presentation
): Part | undefined => {
  const etag = `"${tag}"`
  setHeaders(response, extra)
  response.setHeader("ETag", etag)
  response.setHeader("Accept-Ranges", "bytes")
  response.setHeader("Cache-Control", immutable ? "max-age=31536000, immutable" : "no-cache")
  const refuse = (status: number, more = {}): undefined =>
    void response.writeHead(status, { ...more, "Content-Length": 0, "Cache-Control": "no-store" }).end()
  if (!lists(headers["if-match"] ?? "*", etag, "strong")) return refuse(412)
  if (lists(headers["if-none-match"] ?? "", etag, "weak")) return void response.writeHead(304).end()

  // RFC 9110 defines ranges for GET alone. An empty file has no range that a 206 could name.
  const isRanged = method === "GET" && size > 0 && (headers["if-range"] ?? etag) === etag
  const range = isRanged ? rangeOf(headers.range ?? "", size) : undefined
  if (range && range.start >= range.end) return refuse(416, { "Content-Range": `bytes */${size}` })
  const { start, end } = range ?? { start: 0, end: size }
  if (range) response.setHeader("Content-Range", `bytes ${start}-${end - 1}/${size}`)
  response.writeHead(range ? 206 : 200, { "Content-Type": type, "Content-Length": end - start })
  return method === "HEAD" || start === end ? void response.end() : { start, end }
}

export const answerBytes = (bytes: Uint8Array, presentation: Presentation): Answer => {
  const tag = presentation.tag ?? hash("sha256", bytes)
  return (request, response) => {
    const part = begin(request, response, bytes.length, { ...presentation, tag })
    if (part) response.end(bytes.subarray(part.start, part.end))
  }
}

/** Size and bytes come from one descriptor, so a file that is replaced meanwhile is sent whole in one version. */
export const answerFile =
  (path: string, presentation: Presentation): Answer =>
  async (request, response) => {
    const file = await open(path).catch((cause) => (isMissing(cause) ? undefined : Promise.reject(cause)))
    if (!file) return NOT_FOUND(request, response)
    try {
      const { ino, size, mtimeMs, ctimeMs } = await file.stat()
      const tag = presentation.tag ?? [ino, size, mtimeMs, ctimeMs].join("-")
      const part = begin(request, response, size, { ...presentation, tag })
      if (part) await pipeline(file.createReadStream({ start: part.start, end: part.end - 1 }), response)
    } finally {
      await file.close()
    }
  }
