/** From staged packages to the files of a library: drawn, packed, catalogued, numbered and signed. */

import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { packagePath, previewPath } from "../../../domain/deliveries/library/catalog.ts"
import { buildCatalog, contentHashOf } from "../../../domain/deliveries/library/catalog-build.ts"
import type { LibraryCatalog } from "../../../domain/deliveries/library/catalog-schema.ts"
import type { Item } from "../../../domain/deliveries/library/items.ts"
import { itemsNamedBy } from "../../../domain/deliveries/library/references.ts"
import { signCatalog } from "../../../domain/deliveries/library/signature.ts"
import type { Change } from "../../../domain/deliveries/library/tools/ids/edit.ts"
import { sittingsOf } from "../../../domain/deliveries/library/tools/previews/subjects.ts"
import type { StagedPackage } from "../../../domain/deliveries/library/tools/staged.ts"
import type { Signing } from "../../../domain/deliveries/library/tools/succession.ts"
import { type Digest, type FileRecord, recordAt } from "../../../domain/deliveries/pack/file-record.ts"
import type { Step } from "../../failure.ts"
import { imageMemory } from "../media/image-memory.ts"
import { LIBRARY_JOBS } from "./jobs.ts"
import { reportDiagnostics, runJobs, type ToolRun, valuesOrFail } from "./tool-run.ts"

export interface LibraryFiles {
  readonly catalog: LibraryCatalog
  readonly items: ReadonlyMap<string, Item>
  readonly packages: readonly FileRecord[]
  readonly previews: readonly FileRecord[]
  /** What `ids.json` must say before this is published. */
  readonly changes: readonly Change[]
}

export const makeLibraryFiles: (
  run: ToolRun,
  staged: readonly StagedPackage[],
  pictures: ReadonlyMap<string, Digest>,
  signing: Signing
) => Step<LibraryFiles> = Effect.fnUntraced(function* (run, staged, pictures, { seed, signedBy, expires }) {
  const owners = new Map(staged.flatMap(({ name, items }) => items.map(({ id }) => [id, name])))
  const packed = yield* runJobs(run, staged, ({ name, items, files }) => {
    const dependencies = items.flatMap(itemsNamedBy).flatMap(({ value }) => owners.get(value) ?? [])
    const options = { name, items, paths: files.map(({ path }) => path), dependencies }
    return { type: LIBRARY_JOBS.package, options, inputs: files, file: name }
  })
  const previews = new Map([...pictures].filter(([id]) => owners.has(id)))
  const packages = packed.map(({ value }) => value)
  const [draft] = yield* valuesOrFail(run, [buildCatalog({ packages, previews, tiers: run.idsFile.caps, expires })])
  const content = contentHashOf(draft)
  const { library = content.slice(0, 16), serial: last = 0, content: before } = run.idsFile.ids
  const serial = content === before ? last : last + 1
  const catalog = { ...draft, id: library, serial }
  // A signature or an expiry that has ended becomes `false`, so that a comment beside it keeps its place.
  const ended = (key: "signedBy" | "expires") => (run.idsFile.ids[key] === undefined ? undefined : false)
  const signed = { signedBy: signedBy ?? ended("signedBy"), expires: expires ?? ended("expires") }
  const record = { library, serial, content, ...signed }
  return {
    catalog: seed ? signCatalog(catalog, seed) : catalog,
    items: new Map(staged.flatMap(({ items }) => items.map((item) => [item.id, item]))),
    packages: packages.map((summary) => recordAt(packagePath(summary), summary)),
    previews: [...previews].map(([id, digest]) => recordAt(previewPath(id), digest)),
    changes: Object.entries(record)
      .filter(([key, value]) => run.idsFile.ids[key as keyof typeof record] !== value)
      .map(([key, value]) => ({ path: [key], value }))
  }
})

/** Gives the previews by item id. They are drawn from the finished files, so an item that does not load fails here. */
export const drawPreviews: (run: ToolRun, packages: readonly StagedPackage[]) => Step<Map<string, Digest>> =
  Effect.fnUntraced(function* (run, packages) {
    const planned = sittingsOf(packages)
    const faults = planned
      .filter(({ files }) => files.includes(undefined))
      .map(({ id }) => error("library.package", `"${id}" cannot be drawn, since no package has a file that it needs.`))
    yield* reportDiagnostics(run, faults)
    const drawn = yield* runJobs(run, planned, ({ id, subject, files }) => ({
      type: LIBRARY_JOBS.preview,
      options: { subject },
      inputs: files as Digest[],
      file: id,
      slow: true,
      memory: imageMemory({ decodes: "together" }),
      codecs: ["image", "mesh"]
    }))
    return new Map(planned.map(({ id }, at) => [id, drawn[at].outputs[0]]))
  })
