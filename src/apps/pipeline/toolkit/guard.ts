/** Takes a plugin's values in. What they make is read as a source would be, so a pack says only what is true of it. */

import { inFile, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { extensionOf } from "../../../domain/base/path/path.ts"
import { resolveSettings, type Settings } from "../../../domain/base/settings.ts"
import { kindNamed } from "../../../domain/deliveries/pack/kinds/all.ts"
import {
  type FileBytes,
  type FileHolder,
  holdersOf,
  mapHolders,
  type Product,
  type SoundVariant
} from "../../../domain/deliveries/pack/product.ts"
import { withParts } from "../engine/graph.ts"
import { bytesOf } from "../engine/jobs/of-values.ts"
import type { AnyFormat, AnyTransform, JobType, Output, PackTransform, Plugin, Tools } from "../engine/plugin.ts"
import { requireReferences } from "../engine/read.ts"
import { formatByName, isAskedFor, isMedia, settingsOf } from "../engine/toolkit.ts"
import { BUILT_IN } from "./built-in.ts"
import { callWithin, pluginFailure } from "./call.ts"
import { checked } from "./shapes.ts"

const bare = (extension: string): string => extension.replace(/^\./, "").toLowerCase()

/** How a file that a plugin made is read. `extension` is for one that names none, and `kind` is what the plugin says. */
interface Reading {
  readonly extension: string
  readonly kind?: string
  readonly settings?: Settings
}

const readAgain = async (made: Output, { extension: otherwise, kind, settings = {} }: Reading, tools: Tools) => {
  const extension = bare(made.extension ?? otherwise)
  const path = `made.${extension}`
  const format = (kind !== "file" && formatByName(BUILT_IN, path)) || BUILT_IN.fallback
  const options = { ...resolveSettings(format.settings ?? {}, settings), extension }
  const source = { path, bytes: bytesOf(made.bytes), parts: new Map() }
  const { value, diagnostics } = await callWithin(tools, (own) => format.read(source, options, own))
  for (const { severity, code, message, hint } of diagnostics) {
    if (severity === "error") throw `The .${extension} file that it made is not valid. ${message}`
    tools.warn(message, { code, hint })
  }
  const product = value as Product<FileBytes> | undefined
  if (product && (kind ?? product.kind) === product.kind) return product
  throw `It gave a .${extension} file as a ${kind ?? "source"}.`
}

/** Each file's facts are measured, and only those that its bytes cannot tell are taken from the plugin. */
const remeasured = async (given: FileHolder<Output>, reading: Reading & { kind: string }, tools: Tools) => {
  const [measured] = holdersOf(await readAgain(given.file, reading, tools))
  return kindNamed(reading.kind)?.remeasure?.({ ...given, file: measured.file }, measured) ?? { ...given, ...measured }
}

const guardFormat = (format: AnyFormat, plugin: string): Partial<AnyFormat> => ({
  extensions: format.extensions.map(bare),
  // Nothing tells how long a plugin takes, so its work counts as slow unless it says otherwise.
  plan: async (source, build, tools) => {
    for (const file of withParts(source, build.graph)) if (file.format === source.format) requireReferences(file, tools)
    const always = { options: resolveSettings(format.settings ?? {}, build.settings) }
    const plan = format.plan ? await checked("plan", format.plan(source, build, tools)) : always
    if (!plan || "product" in plan) return plan
    const ours = resolveSettings(settingsOf(BUILT_IN.formats), build.settings)
    return { slow: true, ...plan, options: [plan.options ?? null, ours] }
  },
  // It only spares reading a file that `read` would refuse, and runs where no one could catch its exception.
  screen: undefined,
  // No reader of ours could check such a file.
  copy: undefined,
  resolve:
    format.resolve &&
    ((reference, from, settings) => {
      try {
        const { value, diagnostics } = Object(format.resolve?.(reference, from, settings))
        return outcome<string>(value, [...diagnostics])
      } catch (cause) {
        return outcome<string>(undefined, inFile(from, [pluginFailure(plugin, cause)]))
      }
    }),
  detect: format.detect?.bind(format),
  references: format.references && ((...given) => checked("references", format.references?.(...given))),
  link:
    format.link &&
    (async (file, urls, tools) => {
      const made = (await checked("link", format.link?.(file, urls, tools))) ?? file.bytes
      await readAgain(
        { bytes: typeof made === "object" && "urls" in made ? made.bytes : made },
        { extension: file.extension, kind: isMedia(BUILT_IN, `made.${file.extension}`) ? undefined : "file" },
        tools
      )
      return made
    }),
  read: async (source, [options, settings]: readonly [unknown, Settings], tools) => {
    const made = await checked("read", format.read(source, options, tools))
    const reading = { extension: extensionOf(source.path), settings }
    if (!made || "bytes" in made) return made && readAgain(made, reading, tools)
    const holders = await Promise.all(
      holdersOf(made).map((one) => remeasured(one, { ...reading, kind: made.kind }, tools))
    )
    return mapHolders(made, (_, at) => holders[at])
  }
})

type FileTransform = Exclude<AnyTransform, PackTransform>

/** `when` is asked within `plan`, where the plugin gets the blame for an exception. */
const guardTransform = (transform: FileTransform): Partial<FileTransform> => ({
  when: undefined,
  plan: async (file, settings, tools) => {
    if (!isAskedFor(transform, settings)) return undefined
    const always = { options: resolveSettings(transform.settings ?? {}, settings) }
    const plan = transform.plan ? await checked("plan", transform.plan(file, settings, tools)) : always
    const { frames, loop } = file as Partial<Pick<SoundVariant, "frames" | "loop">>
    return plan && { slow: true, ...plan, options: [plan.options ?? null, { frames, loop }] }
  },
  apply: async (file, [options, before]: readonly [unknown, object], tools) => {
    const made = await checked("apply", transform.apply(file, options, tools))
    if (!made) return undefined
    const given = { ...before, ...made.facts, file: made }
    const {
      file: measured,
      id: _,
      ...facts
    } = await remeasured(given, { extension: file.extension, kind: transform.kind }, tools)
    return { ...measured, facts }
  }
})

/** Only a job that is listed can be found by a thread, and has the plugin's code in its key. */
const guardPackTransform = (transform: PackTransform, name: string): Partial<PackTransform> => {
  const guardJob = (job: JobType): JobType => ({
    name: `${name}.${job.name}`,
    run: async (...given) => (await checked("run", job.run(...given))) ?? { value: null, outputs: [] }
  })
  const jobs = new Map<unknown, JobType>(transform.jobs?.map((job) => [job, guardJob(job)]))
  return {
    when: undefined,
    jobs: [...jobs.values()],
    settings: Object.fromEntries(
      Object.entries(transform.settings ?? {}).map(([key, setting]) => [key, { scope: "tier", ...setting }])
    ),
    applyToPack: (pack, settings, tools) => {
      const run: typeof pack.run = (type, requests) => {
        if (!jobs.has(type)) throw `It runs the job "${type?.name}", which is not among its "jobs".`
        return pack.run(jobs.get(type) as typeof type, requests)
      }
      if (!isAskedFor(transform, settings)) return { together: [] }
      return checked("applyToPack", transform.applyToPack({ ...pack, run }, settings, tools))
    }
  }
}

export const guardPlugin = ({ name: plugin, formats = [], transforms = [] }: Plugin) => ({
  formats: formats.map((one): AnyFormat => ({ ...one, ...guardFormat(one, plugin), name: `${plugin}/${one.name}` })),
  transforms: transforms.map((one): AnyTransform => {
    const name = `${plugin}/${one.name}`
    return "apply" in one
      ? { ...one, ...guardTransform(one), name }
      : { ...one, ...guardPackTransform(one, name), name }
  })
})
