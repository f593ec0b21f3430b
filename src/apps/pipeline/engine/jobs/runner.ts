/** Runs jobs, each at most once: answers from the memo or the cache where it can, and from the executor otherwise. */

import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { CodecName } from "../../../../domain/base/cache/codecs.ts"
import { isJobResult } from "../../../../domain/base/cache/job-result.ts"
import { type Diagnostic, hasErrors, inFile, type Outcome } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { canonicalText } from "../../../../domain/base/json/canonical.ts"
import { encodeUtf8 } from "../../../../domain/base/text/encoding.ts"
import { type Digest, isDigest, totalBytes } from "../../../../domain/deliveries/pack/file-record.ts"
import { beginStage } from "../../../../ports/activity.ts"
import { audioFault, Encoder, type EncoderError, isStockEncoder } from "../../../../ports/encoder.ts"
import { Executor, LARGE_TASK_BYTES, type Task, type TaskResult } from "../../../../ports/executor.ts"
import { Hasher } from "../../../../ports/hasher.ts"
import { fail, type Step, stopOnErrors } from "../../../failure.ts"
import { inBatches } from "../../../files/batches.ts"
import { digestBytes } from "../../../files/digests.ts"
import { BUILD } from "../../../version.ts"
import type { CheckedCache } from "../checked-cache.ts"
import type { Contents } from "../contents.ts"
import type { Memo } from "../memo.ts"
import type { JobResult } from "../plugin.ts"
import type { Toolkit } from "../toolkit.ts"
import type { Job } from "./job.ts"
import { perform } from "./perform.ts"
import { guessMemory, isHeavy, worthMoving } from "./weight.ts"

export interface JobCounts {
  /** Jobs that this build had to do. */
  readonly run: number
  /** Jobs whose results an earlier build had left. */
  readonly cached: number
}

export interface Runner {
  readonly run: <Options, Value>(jobs: readonly Job<Options, Value>[]) => Step<Outcome<JobResult<Value>>[]>
  /** Counts as cached what is left of an earlier build's `total`, for a build that takes over its results. */
  readonly carryOver: (total: number) => void
  readonly counts: () => JobCounts
  /** The version of each encoder that has had a part in the output. */
  readonly encoders: ReadonlyMap<CodecName, string>
}

/** What is kept of a job. An output is a digest, or the index of the input that passed through. */
type Stored = readonly [value: unknown, outputs: readonly (Digest | number)[], diagnostics: readonly Diagnostic[]]

interface Pending {
  readonly job: Job
  readonly name: string
  /** Its key in the cache, if it is heavy. A light job is quicker to run again than to fetch; only the memo has it. */
  key?: string
}

/** Bounds on the jobs whose inputs are read and with the executor: enough to keep a farm of workers busy. */
const JOBS_IN_FLIGHT = 64
const BYTES_IN_FLIGHT = 128 * 1024 * 1024

const versionOf = (codec: CodecName): Effect.Effect<string, EncoderError, Encoder> =>
  Encoder.use((encoder) => {
    if (codec === "vorbis") return encoder.vorbisVersion("builtin")
    return codec === "ffmpeg" ? encoder.vorbisVersion(codec) : encoder.codecVersion(codec)
  })

const isBytes = (output: Uint8Array | number): output is Uint8Array => typeof output !== "number"

/** A shared cache has other writers, and a hash shows only that an entry is as one of them left it. */
const isStored = (found: unknown, { inputs }: Job): found is Stored =>
  Array.isArray(found) && isJobResult({ outputs: found[1], diagnostics: found[2] }, inputs.length, isDigest)

export const makeRunner = (
  { root, toolkit, memo, contents }: { root: string; toolkit: Toolkit; memo: Memo; contents: Contents },
  cache: CheckedCache
): Runner => {
  const encoders = new Map<CodecName, string>()
  const answers = new Map<string, Stored>()
  const counts = { run: 0, cached: 0 }

  const nameOf = ({ type, options, inputs, codecs }: Job): string => {
    const author = toolkit.authorOf(type)
    const makers = `${author ? JSON.stringify([author.name, author.version, author.codeHash]) : ""}${codecs?.map((codec) => encoders.get(codec)) ?? ""}`
    return `${type.name}${makers} ${canonicalText(options)} ${inputs.map(({ sha256 }) => sha256).join(" ")}`
  }

  /** FFmpeg is a process of its own already, and only this machine's is the one that the job's key names. */
  const mayMove = ({ type, codecs, staysHere }: Job): boolean => {
    const author = toolkit.authorOf(type)
    return !staysHere && !codecs?.includes("ffmpeg") && (!author || author.url !== undefined)
  }

  const execute = Effect.fnUntraced(function* (jobs: readonly Job[], heavy = false) {
    const bytes = yield* contents.read(jobs.flatMap(({ inputs }) => inputs))
    const encoder = yield* Encoder
    const tasks: Task[] = []
    let end = 0
    for (const job of jobs) {
      const inputs = bytes.slice(end, end + job.inputs.length)
      end += inputs.length
      const author = toolkit.authorOf(job.type)
      // A plugin may write into its inputs, and those are the build's only copies.
      const files = () => (author ? inputs.map((file) => new Uint8Array(file)) : inputs)
      const memory = isHeavy(job) ? yield* Effect.promise(() => guessMemory(job, files)) : 0
      tasks.push({
        kind: job.type.name,
        options: job.options,
        inputs,
        // A small file may hold a huge image, and this thread cannot be ended to get that memory back.
        heavy:
          heavy || (job.memory !== undefined && memory > LARGE_TASK_BYTES && isStockEncoder(encoder) && mayMove(job)),
        slow: job.slow,
        memory,
        ...(author?.url && { plugin: { url: author.url, codeHash: author.codeHash ?? "" } })
      })
    }
    const types = new Map(jobs.map(({ type }) => [type.name, type]))
    return yield* (yield* Executor).run(tasks, (task) =>
      Effect.provideService(perform(toolkit, types.get(task.kind) as Job["type"], task), Encoder, encoder)
    )
  })

  const rerun = Effect.fnUntraced(function* (job: Job) {
    const [{ outputs, diagnostics }] = yield* execute([job])
    yield* stopOnErrors(root, inFile(job.file, diagnostics))
    const made = outputs.filter(isBytes)
    if (isHeavy(job)) {
      yield* cache.putBlobs((yield* digestBytes(made)).map(({ sha256 }, at) => ({ key: sha256, bytes: made[at] })))
    }
    return made
  })

  /** Takes out of `pending` what the cache can answer. */
  const notCached = Effect.fnUntraced(function* (pending: readonly Pending[]) {
    const heavy = pending.filter(({ job }) => isHeavy(job))
    const keys = yield* (yield* Hasher).sha256Many(heavy.map(({ name }) => encodeUtf8(`${BUILD} ${name}`)))
    for (const [at, stored] of (yield* cache.getJson("result", keys)).entries()) {
      heavy[at].key = keys[at]
      if (!isStored(stored, heavy[at].job)) continue
      answers.set(heavy[at].name, stored)
      memo.set(heavy[at].name, stored)
      counts.cached++
    }
    return pending.filter(({ name }) => !answers.has(name))
  })

  /** A failure is not kept beyond this build: its cause may be the machine and not the inputs. */
  const keep = Effect.fnUntraced(function* (batch: readonly Pending[], results: readonly TaskResult[]) {
    const digests = (yield* digestBytes(results.flatMap(({ outputs }) => outputs.filter(isBytes)))).values()
    const blobs: { key: string; bytes: Uint8Array }[] = []
    const entries: [string, Stored][] = []
    for (const [at, { name, key }] of batch.entries()) {
      const { value, diagnostics } = results[at]
      const outputs = results[at].outputs.map((output) => {
        if (!isBytes(output)) return output
        const digest = digests.next().value as Digest
        contents.hold(digest, output)
        if (key) blobs.push({ key: digest.sha256, bytes: output })
        return digest
      })
      const stored: Stored = [value, outputs, diagnostics]
      answers.set(name, stored)
      if (hasErrors(diagnostics)) continue
      memo.set(name, stored)
      if (key) entries.push([key, stored])
    }
    yield* cache.putBlobs(blobs)
    yield* cache.putJson("result", entries)
  })

  /** A job that moves goes by itself and is cached as soon as it ends, so a killed build keeps what it finished. */
  const work = Effect.fnUntraced(function* (due: readonly Pending[]) {
    const advance = yield* beginStage("convert", due.length)
    const settle = Effect.fnUntraced(function* (batch: readonly Pending[], heavy: boolean) {
      yield* keep(
        batch,
        yield* execute(
          batch.map(({ job }) => job),
          heavy
        )
      )
      counts.run += batch.length
      advance(batch.length)
    })
    const moving = worthMoving(isStockEncoder(yield* Encoder) ? due.map(({ job }) => job).filter(mayMove) : [])
    const staying = due.filter(({ job }) => !moving.has(job))
    for (const batch of inBatches(staying, ({ job }) => (job.slow ? Infinity : totalBytes(job.inputs)))) {
      yield* settle(batch, false)
    }
    const room = Semaphore.makeUnsafe(BYTES_IN_FLIGHT)
    // Largest first, so that the threads end together.
    yield* Effect.forEach(
      due.filter(({ job }) => moving.has(job)).sort((a, b) => totalBytes(b.job.inputs) - totalBytes(a.job.inputs)),
      (one) => room.withPermits(Math.min(BYTES_IN_FLIGHT, totalBytes(one.job.inputs)))(settle([one], true)),
      { concurrency: JOBS_IN_FLIGHT, discard: true }
    )
  })

  const resultOf = (job: Job, [value, stored, diagnostics]: Stored): Outcome<unknown> => {
    if (hasErrors(diagnostics)) return { value: undefined, diagnostics: inFile(job.file, diagnostics) }
    const outputs = stored.map((output) => {
      if (typeof output === "number") return job.inputs[output]
      contents.register(output, { kind: "job", file: job.file, rerun: () => rerun(job) })
      return output
    })
    return { value: { value, outputs }, diagnostics: inFile(job.file, diagnostics) }
  }

  const run = Effect.fnUntraced(function* (jobs: readonly Job[]) {
    for (const codec of new Set(jobs.flatMap(({ codecs }) => codecs ?? []))) {
      if (encoders.has(codec)) continue
      const version = Effect.catch(versionOf(codec), (cause) => fail(root, audioFault(cause)))
      encoders.set(codec, yield* version)
    }
    const names = jobs.map(nameOf)
    const pending = new Map<string, Pending>()
    const known = names.map((name, at) => {
      const answer = answers.get(name)
      if (answer) return answer
      const remembered = memo.get(name) as Stored | undefined
      if (remembered) {
        answers.set(name, remembered)
        counts.cached++
      } else if (!pending.has(name)) pending.set(name, { job: jobs[at], name })
      return remembered
    })
    if (pending.size > 0) yield* work(yield* notCached([...pending.values()]))
    return jobs.map((job, at) => resultOf(job, known[at] ?? (answers.get(names[at]) as Stored)))
  })

  const carryOver = (total: number): void => {
    counts.cached = Math.max(counts.cached, total - counts.run)
  }

  return { run: run as Runner["run"], carryOver, encoders, counts: () => ({ ...counts }) }
}
