/** A key that no sample uses could be renamed unnoticed. */
import { readdirSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { struct } from "../../src/domain/base/json/public-shape.ts"
import { jsonSchemaOf } from "../../src/domain/base/json/setting-schema.ts"
import { parseSettingsFile } from "../../src/domain/base/json/settings-file.ts"
import { KINDS } from "../../src/domain/deliveries/pack/kinds/all.ts"
import { FILE_FORMATS } from "../../src/domain/deliveries/pack/kinds/file.ts"
import { PROJECT } from "../support/cli.ts"
import { SAMPLES } from "./samples.ts"

/** Stands for every value that a schema allows. */
const ANY = Symbol()

/** A pack's settings are declared once, so a key means the same in a pack and in a rule, and in either file. A rule also takes `null`. */
const inAnyPack = (term: string): string =>
  term
    .replace(/^(pack|workspace\.packs\[\]\|0)(?=\.)/, "pack")
    .replace(/^pack\.rules\[\]\./, "pack.")
    .replace(/^(pack\.(textures|tier))\|0/, "$1")

const SAMPLE_ENDINGS = { workspace: ".ashfoxworkspace", pack: "ashfox.json" }

/** The keys and fixed words of `root` that `document` uses, each with its place. Kinds share their `$defs`. */
const termsOf = (kind: string, root, document: unknown): string[] => {
  const entered = new Set<string>()
  const walk = (schema, value, place: string): string[] => {
    if (schema.$ref) {
      const name = basename(schema.$ref)
      if (value === ANY && entered.has(name)) return []
      entered.add(name)
      return walk(root.$defs[name], value, name)
    }
    const properties = Object.entries<{ enum?: unknown[] }>(schema.properties ?? {})
    const has = (key: string) => value === ANY || value?.[key] !== undefined
    const isOtherBranch = properties.some(([key, one]) => value?.[key] && one.enum?.includes(value[key]) === false)
    if (isOtherBranch) return []
    const items = value === ANY ? [ANY] : Array.isArray(value) ? value : []
    return [
      ...(schema.enum ?? []).filter((word) => value === ANY || value === word).map((word) => `${place} = ${word}`),
      ...(schema.anyOf ?? []).flatMap((branch, at) => walk(branch, value, `${place}|${at}`)),
      ...(schema.allOf ?? []).flatMap((part) => walk(part, value, place)),
      ...(schema.items ? items.flatMap((item) => walk(schema.items, item, `${place}[]`)) : []),
      ...properties.flatMap(([key, member]) =>
        has(key) ? [`${place}.${key}`, ...walk(member, value === ANY ? ANY : value[key], `${place}.${key}`)] : []
      )
    ]
  }
  return walk(root, document, kind)
}

const frozen = dirname(SAMPLES)
const paths = readdirSync(frozen, { recursive: true, encoding: "utf8" })
const ADVICE = "Add a sample that uses these to the next release's folder in test/frozen."

it("each key and fixed word in schemas/ is in a sample of some release", () => {
  const read = (path: string) => {
    const bytes = readFileSync(join(frozen, path))
    return path.endsWith(".yaml") ? parse(bytes.toString()) : parseSettingsFile(bytes, path, "sample").value!.value
  }
  const [offered, used] = [new Set<string>(), new Set<string>()]
  for (const file of readdirSync(join(PROJECT, "schemas"))) {
    const kind = basename(file, ".schema.json")
    const schema = JSON.parse(readFileSync(join(PROJECT, "schemas", file), "utf8"))
    for (const term of termsOf(kind, schema, ANY)) offered.add(inAnyPack(term))
    for (const path of paths.filter((one) => one.endsWith(SAMPLE_ENDINGS[kind] ?? `.${kind}.yaml`))) {
      for (const term of termsOf(kind, schema, read(path))) used.add(inAnyPack(term))
    }
  }
  expect([...offered]).toEqual(expect.arrayContaining(["material.doubleSided", "Node.light.kind = spot"]))
  const unused = [...offered].filter((term) => !used.has(term))
  expect(unused, ADVICE).toEqual([])
})

it("each key of a manifest's entries, and each format of a file, is in a sample of some release", () => {
  const entries = paths
    .filter((path) => basename(path) === "assets.json")
    .map((path) => JSON.parse(readFileSync(join(frozen, path), "utf8")))
    .flatMap((manifest) => [manifest, ...(manifest.tiers ?? [])].flatMap(({ assets = [] }) => assets))
  const [offered, used] = [Object.keys(FILE_FORMATS), entries.map(({ format }) => format)]
  for (const { name, keys } of KINDS) {
    const schema = jsonSchemaOf(struct(keys))
    offered.push(...termsOf(name, schema, ANY).filter((term) => !term.includes(" = ")))
    used.push(...entries.flatMap((entry) => (entry.kind === name ? termsOf(name, schema, entry) : [])))
  }
  expect(offered).toEqual(expect.arrayContaining(["sky", "model.clips[].speed", "file.font.stretch"]))
  // Readers take a `playback` of the kind `oneshot`, which no release has written.
  const unused = offered.filter((term) => !used.includes(term) && !term.endsWith("playback|0.kind"))
  expect(unused, ADVICE).toEqual([])
})
