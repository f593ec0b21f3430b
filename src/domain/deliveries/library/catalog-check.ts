import { dotted, type Problem, schemaProblems, showPath } from "../../base/json/schema-problems.ts"
import { parseJson } from "../../base/json/stored-file.ts"
import { newerVersion } from "../../base/json/version.ts"
import { encodeUtf8 } from "../../base/text/encoding.ts"
import { firstHints } from "../../base/text/nearest.ts"
import { isObject } from "../../formats/gltf/json.ts"
import { type LibraryCatalog, memberOf } from "./catalog.ts"
import { CatalogSchema } from "./catalog-schema.ts"
import { problem } from "./problem.ts"
import { badIdReason } from "./references.ts"

const tableOf = <A>(value: Readonly<Record<string, A>> | undefined): Readonly<Record<string, A | undefined>> =>
  isObject(value) ? value : {}

/**
 * Gives every problem of a library's catalog, which may be a parsed value, text or bytes. It opens no package, and does
 * not judge the signature, which takes a key.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { validateCatalog } from "ashfox"
 *
 * console.log(validateCatalog(readFileSync("public/library/catalog.json"))) // => []
 * ```
 */
export const validateCatalog = (input: unknown): Problem<string>[] => {
  const source = typeof input === "string" ? encodeUtf8(input) : input
  const catalog = (source instanceof Uint8Array ? parseJson(source) : source) as LibraryCatalog | undefined
  if (catalog === undefined) return [problem("", "The file is not valid JSON.")]
  const [newer] = newerVersion(catalog)
  if (newer) return [problem("version", newer.message, newer.hint)]
  // The schema points at an object that lacks a key, where a reader wants the key's own path.
  const problems = schemaProblems(CatalogSchema, catalog, "ignore").map(({ path, lacks = [], message, hint }) =>
    problem(dotted(path.concat(lacks)), message, hint)
  )
  const report = (path: readonly string[], rest: string, hint?: string): void =>
    void problems.push(problem(dotted(path), `${showPath(path)} ${rest}.`, hint))

  const packages = tableOf(catalog?.packages)
  const [names, hintFor] = [Object.keys(packages), firstHints()]
  for (const [name, record] of Object.entries(packages)) {
    const reason = badIdReason(name)
    if (reason) report(["packages", name], `has a name that ${reason}`)
    // Whatever is no number has been reported above, and may throw in a sum.
    const [offset, length, size] = [record?.index?.offset, record?.index?.byteLength, record?.byteLength].map(
      (value) => (typeof value === "number" ? value : Number.NaN)
    )
    if (offset + length > size) report(["packages", name, "index"], "lies past the package's end")
  }
  for (const [id, entry] of Object.entries(tableOf(catalog?.assets))) {
    const reason = badIdReason(id)
    if (reason) report(["assets", id], `has an id that ${reason}`)
    if (typeof entry?.package === "string" && memberOf(packages, entry.package) === undefined) {
      const hint = hintFor(entry.package, names)
      report(["assets", id, "package"], `is "${entry.package}", which is not a package of the catalog`, hint)
    }
    if (entry?.preview !== undefined && entry.previewDigest === undefined) {
      report(["assets", id, "previewDigest"], "is missing, so nothing pins the preview")
    }
  }
  return problems
}
