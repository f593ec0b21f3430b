/** The job types that run a format's or a transform's functions. Bytes go in and out apart from the JSON. */

import * as Effect from "effect/Effect"
import { hasErrors, type Outcome, outcome } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { encodeUtf8 } from "../../../../domain/base/text/encoding.ts"
import type { Digest } from "../../../../domain/deliveries/pack/file-record.ts"
import { type FileBytes, holdersOf, mapHolders, type Product } from "../../../../domain/deliveries/pack/product.ts"
import type {
  Answer,
  AnyFormat,
  AnyTransform,
  JobType,
  Made,
  Outline,
  Output,
  PackTransform,
  Source,
  SourceWithParts,
  Tools
} from "../plugin.ts"
import { pending, type Work } from "./job.ts"

/** A source's path, and for each of its parts the name and the place among the job's files. */
export type PartsList = readonly [path: string, parts?: readonly (readonly [name: string, file: number])[]]

export interface ReadOptions {
  readonly options: unknown
  /** These go with the inputs, and the source is the first. */
  readonly files?: readonly PartsList[]
  readonly variant?: string
}

/** A file of a job's result. Its bytes are the output at the same place. */
interface Named {
  readonly extension: string
}

interface LinkOptions extends Named {
  readonly folder: string
  readonly urls: Readonly<Record<string, string>>
}

export const sourceOf = ({ files, variant }: ReadOptions, inputs: readonly Uint8Array[]): SourceWithParts => {
  const fileAt = (path: string, at: number) => ({ path, bytes: inputs[at], parts: new Map<string, SourceWithParts>() })
  const all = files?.map(([path], at) => fileAt(path, at)) ?? [fileAt("", 0)]
  files?.forEach(([, parts = []], at) => {
    for (const [name, file] of parts) all[at].parts.set(name, all[file])
  })
  return variant === undefined ? all[0] : Object.assign(all[0], { variant })
}

export const bytesOf = (content: Output["bytes"]): Uint8Array =>
  typeof content === "string" ? encodeUtf8(content) : content

/** `change` runs as soon as the answer is there, and gets nothing where the function gave nothing. */
const mapAnswer = <A, B>(answer: Answer<A>, change: (value: A) => B): Answer<B> => {
  if (Effect.isEffect(answer)) {
    const work = answer as Work<A>
    const changed = ({ value, diagnostics }: Outcome<A>) =>
      outcome(hasErrors(diagnostics) ? undefined : change(value as A), diagnostics)
    return pending(Effect.mapEager(work, changed))
  }
  return isPromise(answer) ? Promise.resolve(answer as PromiseLike<A>).then(change) : change(answer as A)
}

export const isPromise = (answer: unknown): answer is PromiseLike<unknown> =>
  typeof (answer as Partial<PromiseLike<unknown>> | undefined)?.then === "function"

const apart = (product: Product<FileBytes> | undefined): Made<Product<Named> | null> => ({
  value: product ? mapHolders(product, (holder) => ({ ...holder, file: { extension: holder.file.extension } })) : null,
  outputs: product ? holdersOf(product).map(({ file }) => file.bytes) : []
})

const jobTypes = <Value extends { readonly name: string }, Types extends Record<string, JobType["run"]>>(
  make: (value: Value) => Types
) => {
  type Named = { [Step in keyof Types]: { readonly name: string; readonly run: Types[Step] } }
  const known = new WeakMap<Value, Named>()
  return (value: Value): Named => {
    if (!known.has(value)) {
      const types = Object.entries(make(value)).map(([step, run]) => [step, { name: `${value.name}.${step}`, run }])
      known.set(value, Object.fromEntries(types))
    }
    return known.get(value) as Named
  }
}

type Inputs = readonly Uint8Array[]

export const jobsOfFormat = jobTypes((format: AnyFormat) => ({
  detect: (path: string, [bytes]: Inputs, tools: Tools) =>
    mapAnswer(format.detect?.({ path, bytes }, tools), (found) => ({ value: Boolean(found), outputs: [] })),
  references: (source: Omit<Source, "bytes"> & Digest, [bytes]: Inputs, tools: Tools) =>
    mapAnswer(format.references?.({ ...source, bytes }, tools), (found = []) => {
      const { outputs = [], ...value } = ("references" in found ? found : { references: found }) as Outline
      return { value, outputs }
    }),
  // A plugin's format has its `Output` turned into a product before it gets here.
  read: (given: ReadOptions, inputs: Inputs, tools: Tools) =>
    mapAnswer(
      format.read(sourceOf(given, inputs), given.options, tools) as Answer<Product<FileBytes> | undefined>,
      apart
    ),
  copy: (path: string, [bytes]: Inputs, tools: Tools) => mapAnswer(format.copy?.({ path, bytes }, tools), apart),
  link: ({ urls, ...file }: LinkOptions, [bytes]: Inputs, tools: Tools) =>
    mapAnswer(format.link?.({ ...file, bytes }, urls, tools), (made = bytes) => {
      const linked = typeof made === "object" && "urls" in made ? made : { bytes: made, urls }
      return { value: linked.urls, outputs: [bytesOf(linked.bytes)] }
    })
}))

export const jobsOfTransform = jobTypes((transform: Exclude<AnyTransform, PackTransform>) => ({
  apply: ({ extension, options }: Named & { options: unknown }, [bytes]: Inputs, tools: Tools) =>
    mapAnswer(transform.apply({ extension, bytes }, options, tools), (made) => ({
      value: { extension: made?.extension ?? extension, facts: made?.facts },
      outputs: [bytesOf(made?.bytes ?? bytes)]
    }))
}))

/** Every job type that these values may ask for. */
export const jobTypesOf = (formats: readonly AnyFormat[], transforms: readonly AnyTransform[]): JobType[] => [
  ...formats.flatMap((format) => Object.values(jobsOfFormat(format))),
  ...transforms.flatMap((one) => ("apply" in one ? jobsOfTransform(one).apply : (one.jobs ?? [])))
]
