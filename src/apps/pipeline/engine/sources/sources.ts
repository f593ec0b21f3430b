/** The files that a build reads. Each is opened here, so each gets the same checks and is checked again at the end. */

import * as Effect from "effect/Effect"
import {
  type Diagnostic,
  error,
  type Outcome,
  outcome,
  type Span
} from "../../../../domain/base/diagnostic/diagnostic.ts"
import { MAX_SOURCE_BYTES } from "../../../../domain/base/limits.ts"
import { sortBy } from "../../../../domain/base/text/order.ts"
import { type Digest, type FileRecord, recordAt, sameDigest } from "../../../../domain/deliveries/pack/file-record.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { type Step, stopOnErrors } from "../../../failure.ts"
import { type Contents, goneAsChanged, sourceChanged } from "../contents.ts"
import type { Memo } from "../memo.ts"
import type { AnyFormat } from "../plugin.ts"
import { type Found, STAT_SLICE, survey } from "../survey.ts"
import { formatByName, type Toolkit, variantIn } from "../toolkit.ts"
import { type Absence, type Listing, mayBeMisread, NOT_UTF8, orIfRefused } from "./listing.ts"
import { overLimit, PRIVATE_KEY, privateKeysAmong, screenedAbove } from "./screen.ts"

export interface SourceRequest {
  /** Relative to the root, in NFC. The id of a variant opens its source. */
  readonly path: string
  /** What refers to it, where that is another file. */
  readonly from?: Span
  /** For a file of settings, which is opened by itself and has no format. */
  readonly limit?: AnyFormat["limit"]
}

export interface OpenedSource {
  /** Relative to the root, in NFC. */
  readonly file: string
  /** On disk. */
  readonly path: string
  readonly digest: Digest
}

export interface Sources {
  readonly open: (requests: readonly SourceRequest[]) => Step<Outcome<Digest>[]>
  /** Counts as opened the files that an earlier build read, and that this one has found unchanged. */
  readonly carryOver: (sources: readonly OpenedSource[]) => void
  /** Every file opened so far, sorted. */
  readonly opened: () => FileRecord[]
  readonly byteLength: () => number
  /** Fails if a file is no longer what was read. */
  readonly confirm: () => Step<void>
}

const LFS_POINTER: Absence = {
  code: "source.lfs-pointer",
  reason: "is a Git LFS pointer, not the file that it stands for",
  hint: 'Install Git LFS and run "git lfs pull".'
}

const digestOf = (file: string, found: Found | undefined): Digest | Absence => {
  if (!found && mayBeMisread(file)) return NOT_UTF8
  if (!found?.digest) return { code: "source.missing", reason: "cannot be opened under that name" }
  return found.lfsPointer ? LFS_POINTER : found.digest
}

interface Project {
  readonly root: string
  readonly toolkit: Toolkit
  readonly listing: Listing
  readonly memo: Memo
  readonly contents: Contents
}

export const makeSources = (project: Project): Sources => {
  const { root, toolkit, listing, memo, contents } = project
  const known = new Map<string, Digest | Absence | Diagnostic>()
  const opened: OpenedSource[] = []

  /** A batch fails as a whole, so each of its files is tried alone. */
  const noteRefused = Effect.fnUntraced(function* (files: readonly { file: string; path: string }[]) {
    const fs = yield* FileSystem
    for (const { file, path } of files) {
      const probe = Effect.asVoid(fs.readRange(path, 0, 1))
      yield* Effect.ignore(orIfRefused(probe, () => Effect.sync(() => listing.refuse(file))))
    }
  })

  const load: (files: readonly string[], limit: SourceRequest["limit"], isAgain?: boolean) => Step<void> =
    Effect.fnUntraced(function* (files, limit, isAgain = false) {
      const present: { file: string; path: string }[] = []
      const places = yield* listing.locate(files)
      places.forEach((place, at) => {
        if ("physical" in place) present.push({ file: files[at], path: place.physical })
        else known.set(files[at], place)
      })
      const paths = present.map(({ path }) => path)
      const admits = Effect.fnUntraced(function* (at: number, byteLength: number) {
        const fault = yield* overLimit(formatByName(toolkit, present[at].file) ?? { limit }, paths[at], byteLength)
        if (fault) known.set(present[at].file, fault)
        return !fault
      })
      const screen = { aboveBytes: screenedAbove(toolkit), admits }
      const whole = survey(memo, paths, { screen, onRead: contents.hold })
      const tried = isAgain ? whole : orIfRefused(whole, () => noteRefused(present))
      const found = yield* tried.pipe(goneAsChanged(root, present))
      if (!Array.isArray(found)) return yield* load(files, limit, true)
      const fresh: OpenedSource[] = []
      present.forEach(({ file, path }, at) => {
        if (known.has(file)) return
        const digest = digestOf(file, found[at])
        known.set(file, digest)
        if ("reason" in digest) return
        const source = { kind: "source", path, file, digest } as const
        contents.register(digest, source)
        fresh.push(source)
        opened.push(source)
      })
      for (const { file } of yield* privateKeysAmong(project, fresh)) known.set(file, PRIVATE_KEY)
    })

  return {
    open: Effect.fnUntraced(function* (asked) {
      const requests = asked.map((one) => {
        const variant = variantIn(toolkit, one.path)
        return variant ? { ...one, path: variant.source } : one
      })
      const fresh = [...new Set(requests.map(({ path }) => path))].filter((path) => !known.has(path))
      if (fresh.length > 0) yield* load(fresh, requests[0].limit)
      return requests.map(({ path, from }) => {
        const digest = known.get(path) as Digest | Absence | Diagnostic
        if ("sha256" in digest) return outcome(digest)
        if ("severity" in digest) return outcome<Digest>(undefined, [{ ...digest, file: path }])
        const { code, reason, hint } = digest
        const message = from ? `This refers to "${path}", which ${reason}.` : `The file ${reason}.`
        return outcome<Digest>(undefined, [error(code, message, { ...(from ?? { file: path }), hint })])
      })
    }),
    carryOver: (sources) => {
      for (const source of sources) opened.push(source)
    },
    opened: () => sortBy(opened, ({ file }) => file).map(({ file, digest }) => recordAt(file, digest)),
    byteLength: () => opened.reduce((sum, { digest }) => sum + digest.byteLength, 0),
    confirm: Effect.fnUntraced(function* () {
      const changed: typeof opened = []
      for (let start = 0; start < opened.length; start += STAT_SLICE) {
        const some = opened.slice(start, start + STAT_SLICE)
        const paths = some.map(({ path }) => path)
        const now = yield* survey(memo, paths, { maxBytes: MAX_SOURCE_BYTES }).pipe(goneAsChanged(root, some))
        changed.push(...some.filter(({ digest }, at) => !sameDigest(now[at]?.digest, digest)))
      }
      yield* stopOnErrors(root, [...listing.refusals(), ...changed.map(({ file }) => sourceChanged(file))])
    })
  }
}
