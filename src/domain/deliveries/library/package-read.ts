/** Reads a whole `.ferret` file, and finds everything that is wrong with it. */
import type { Diagnostic } from "../../base/diagnostic/diagnostic.ts"
import { type Problem, schemaProblems } from "../../base/json/schema-problems.ts"
import { parseJson } from "../../base/json/stored-file.ts"
import { holdsTooManyValues, TOO_MANY_VALUES } from "../../base/json/untrusted.ts"
import { newerVersion } from "../../base/json/version.ts"
import { isObject } from "../../formats/gltf/json.ts"
import { readFields } from "../../formats/zip/fields.ts"
import { LOCAL_HEADER } from "../../formats/zip/format.ts"
import type { ZipEntry } from "../../formats/zip/read.ts"
import { locateZipDirectory, readZipDirectory, readZipEntry, ZIP_TAIL_LENGTH } from "../../formats/zip/read.ts"
import { recordFault } from "../pack/tree-faults.ts"
import { INDEX_NAME, type PackageIndex } from "./catalog.ts"
import { INDEX_PARTS } from "./catalog-schema.ts"
import { type Digester, digestOf } from "./digest.ts"
import { checkContents, idOfItemPath } from "./package-check.ts"
import type { PackageSummary } from "./package-write.ts"
import { problem } from "./problem.ts"

export interface ReadPackage {
  readonly problems: readonly Problem<string>[]
  /** There whenever the index is sound, whatever else is not. */
  readonly summary?: PackageSummary
  /** Those that match the index. */
  readonly files: ReadonlyMap<string, Uint8Array>
}

interface Unpacked {
  readonly bytes: Uint8Array
  /** Nothing for a deflated file. */
  readonly offset?: number
}

const problemsAt = (path: string, diagnostics: readonly Diagnostic[]): Problem<string>[] =>
  diagnostics.map(({ message, hint }) => problem(path, message, hint))

/** For all of a package. One that is compressed is at fault anyway, and this only serves to say what else is. */
const MAX_INFLATED_BYTES = 16 * 1024 * 1024

const describesPackage = (path: string): boolean => path === INDEX_NAME || idOfItemPath(path) !== undefined

const unpack = (
  archive: Uint8Array,
  entry: ZipEntry,
  room: { bytes: number },
  problems: Problem<string>[]
): Unpacked | undefined => {
  const isStored = entry.declared.method === 0
  if (!isStored) {
    problems.push(problem(entry.path, "The file is compressed, so a client cannot read it by range."))
    // Only what describes the package is worth inflating.
    if (!describesPackage(entry.path) || entry.byteLength > room.bytes) return undefined
    room.bytes -= entry.byteLength
  }
  const range = archive.subarray(entry.start, entry.end)
  const { value: bytes, diagnostics } = readZipEntry(entry, range)
  problems.push(...problemsAt(entry.path, diagnostics))
  const header = isStored ? readFields(range, 0, LOCAL_HEADER) : undefined
  return bytes && { bytes, offset: header && entry.start + header.end }
}

export const readPackage = (archive: Uint8Array, digest: Digester = digestOf): ReadPackage => {
  const files = new Map<string, Uint8Array>()
  const located = locateZipDirectory(archive.subarray(-ZIP_TAIL_LENGTH), archive.length)
  const directory = located.value && readZipDirectory(archive.subarray(located.value.offset), located.value)
  if (!directory?.value) return { problems: problemsAt("", (directory ?? located).diagnostics), files }

  const problems: Problem<string>[] = []
  const room = { bytes: MAX_INFLATED_BYTES }
  const entries = new Map(directory.value.map((entry) => [entry.path, unpack(archive, entry, room, problems)]))
  const stored = entries.get(INDEX_NAME)
  if (!entries.has(INDEX_NAME)) problems.push(problem(INDEX_NAME, "The file is missing."))
  if (!stored) return { problems, files }
  const texts = [...entries].flatMap(([path, file]) => (file && describesPackage(path) ? file.bytes : []))
  if (holdsTooManyValues(texts)) return { problems: [...problems, problem("", TOO_MANY_VALUES)], files }
  entries.delete(INDEX_NAME)
  const index = parseJson(stored.bytes) as PackageIndex | undefined
  if (!isObject(index)) return { problems: [...problems, problem(INDEX_NAME, "The file is not a JSON object.")], files }
  const [newer] = newerVersion(index)
  if (newer) return { problems: [problem(INDEX_NAME, newer.message, newer.hint)], files }
  const [isKnown, isNamed, isListed] = INDEX_PARTS.map((schema) => {
    const found = schemaProblems(schema, index, "ignore")
    for (const { message, hint } of found) problems.push(problem(INDEX_NAME, message, hint))
    return found.length === 0
  })

  if (isListed) {
    const unlisted = new Set(entries.keys())
    for (const record of index.files) {
      const { path } = record
      const file = entries.get(path)
      if (!unlisted.delete(path)) {
        problems.push(problem(path, entries.has(path) ? "The index lists the file twice." : "The file is missing."))
      } else if (file) {
        const faults = problemsAt(path, recordFault(record, digest(file.bytes)))
        if (faults.length === 0) files.set(path, file.bytes)
        if (faults.length === 0 && (file.offset ?? record.offset) !== record.offset) {
          faults.push(problem(path, `The file lies at byte ${file.offset}, but the index says ${record.offset}.`))
        }
        problems.push(...faults)
      }
    }
    for (const path of unlisted) problems.push(problem(path, "The index does not list the file."))
  }
  if (!isNamed) return { problems, files }

  const itemFiles = new Map(
    [...entries].flatMap(([path, file]) => (file && idOfItemPath(path) ? [[path, parseJson(file.bytes)] as const] : []))
  )
  const { items, problems: more } = checkContents({ index, paths: [...entries.keys()], itemFiles })
  const { offset } = stored
  const summary =
    isKnown && isListed && offset !== undefined
      ? { ...digest(archive), index, indexSlice: { ...digest(stored.bytes), offset }, items }
      : undefined
  return { problems: [...problems, ...more], summary, files }
}

/**
 * Checks one package of an asset library.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { FerretPackage } from "ashfox"
 *
 * console.log(FerretPackage.validate(readFileSync("oak.ferret"))) // => []
 * ```
 */
export const FerretPackage = {
  /** Every problem of a `.ferret` file, each with the path of the file in it. None means that it is sound. */
  validate: (archive: Uint8Array | ArrayBuffer): Problem<string>[] => [
    ...readPackage(archive instanceof Uint8Array ? archive : new Uint8Array(archive)).problems
  ]
} as const
