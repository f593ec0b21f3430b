/**
 * `ashfox-lock.json`: the library items that a folder's build takes. docs/formats/library.md describes each key.
 * It names no file, only packages by their hashes, so it can lead a build to nothing but a library's items.
 */
import * as Schema from "effect/Schema"
import { error, failure, type Outcome, outcome, type Span } from "../../../base/diagnostic/diagnostic.ts"
import { type Problem, problemAt, schemaProblems, textWithout } from "../../../base/json/schema-problems.ts"
import { parseSettingsFile } from "../../../base/json/settings-file.ts"
import { newerVersion } from "../../../base/json/version.ts"
import { decodeText } from "../../../base/text/encoding.ts"
import { sortBy } from "../../../base/text/order.ts"
import { spansOf } from "../../../base/text/position.ts"
import { Sha256 } from "../../pack/record-schema.ts"
import type { CatalogPackage } from "../catalog.ts"
import { badIdReason } from "../references.ts"
import { badPlaceReason, tidyPlace } from "./place.ts"

export const MAX_PINS_BYTES = 16 * 1024 * 1024

const FORMAT = "ashfox-lock"
const CODE = "pin.invalid"

export type PinnedPackage = Omit<CatalogPackage, "tiers">

/** Each is whole in itself, so that two branches which take or update different items change different lines. */
export interface Pin {
  readonly library: string
  /** Where the packages lie, if not in `library`. */
  readonly base?: string
  /** In hex. A catalog that moves this pin must be signed by one of them. */
  readonly publicKeys?: readonly string[]
  /** Of the catalog that the pin came from. */
  readonly serial: number
  /** By name: the item's own, and those of its parts, clip sets and maps. */
  readonly packages: Readonly<Record<string, PinnedPackage>>
}

export type Pins = ReadonlyMap<string, Pin>

export interface PinsFile {
  readonly pins: Pins
  readonly spanOf: (id: string) => Span
}

const Place = textWithout(badPlaceReason)
const Key = textWithout((text) => (/^[0-9a-f]{64}$/.test(text) ? undefined : "is not 64 lower-case hex digits"))
const DIGEST = { sha256: Sha256, byteLength: Schema.Natural }

const PinSchema = Schema.Struct({
  library: Place,
  base: Schema.optionalKey(Place),
  publicKeys: Schema.optionalKey(Schema.NonEmptyArray(Key)),
  serial: Schema.Natural,
  packages: Schema.Record(
    Schema.String,
    Schema.Struct({ ...DIGEST, index: Schema.Struct({ ...DIGEST, offset: Schema.Natural }) })
  )
})

const FileSchema = Schema.Struct({
  format: Schema.Literal(FORMAT),
  version: Schema.Literal(1),
  items: Schema.Record(Schema.String, PinSchema)
})

/** An id becomes part of an asset's id, where "." and ".." would be a path's steps. */
const nameProblems = (path: readonly string[], name: string): Problem[] => {
  const reason = badIdReason(name) ?? (/^\.+$/.test(name) ? "is only dots" : undefined)
  return reason ? [{ path: [...path, name], inKey: true, message: `The name "${name}" ${reason}.` }] : []
}

const pinProblems = (id: string, { packages }: Pin): Problem[] => {
  const path = ["items", id, "packages"]
  return [
    ...nameProblems(["items"], id),
    ...(Object.keys(packages).length === 0 ? [problemAt(path, "is empty")] : []),
    ...Object.entries(packages).flatMap(([name, { byteLength, index }]) => [
      ...nameProblems(path, name),
      ...(index.offset + index.byteLength > byteLength
        ? [problemAt([...path, name, "index"], "lies past the package's end")]
        : [])
    ])
  ]
}

export const parsePins = (bytes: Uint8Array, file: string): Outcome<PinsFile> => {
  const text = decodeText(bytes).value ?? ""
  const conflict = text.search(/^<{7}/m)
  if (conflict >= 0) {
    const hint = "Keep the entries of both sides. Where both have one item, keep either entry whole."
    return failure(CODE, "A merge has left a conflict here.", { ...spansOf(text, file)(conflict, 7), hint })
  }
  const { value: parsed, diagnostics } = parseSettingsFile(bytes, file, CODE)
  if (!parsed) return { value: undefined, diagnostics }
  const newer = newerVersion(parsed.value)
  const shape = newer.length > 0 ? newer : schemaProblems(FileSchema, parsed.value, "error")
  if (shape.length > 0) return { value: undefined, diagnostics: shape.map(parsed.diagnose) }
  const entries = sortBy(Object.entries((parsed.value as { items: Record<string, Pin> }).items), ([id]) => id)
  const tidied = entries.map(([id, { library, base, ...rest }]): [string, Pin] => [
    id,
    { library: tidyPlace(library), ...(base !== undefined && { base: tidyPlace(base) }), ...rest }
  ])
  return outcome(
    { pins: new Map(tidied), spanOf: (id) => parsed.spanAt(["items", id], true) },
    entries.flatMap(([id, pin]) => pinProblems(id, pin)).map(parsed.diagnose)
  )
}

export const tooLargePins = (file: string) => error(CODE, "The file is too large to be a lock file.", { file })

const block = (members: readonly (readonly [key: string, text: string | undefined])[], indent: string): string => {
  const lines = members.flatMap(([key, text]) => (text ? `${indent}  ${JSON.stringify(key)}: ${text}` : []))
  return lines.length > 0 ? `{\n${lines.join(",\n")}\n${indent}}` : "{}"
}

/** On one line, so that a merge cannot join one side's hash to the other's length. */
const packageText = ({ sha256, byteLength, index }: PinnedPackage): string =>
  JSON.stringify({
    sha256,
    byteLength,
    index: { sha256: index.sha256, byteLength: index.byteLength, offset: index.offset }
  })

export const packagesText = ({ packages }: Pick<Pin, "packages">): string =>
  block(
    sortBy(Object.keys(packages), (name) => name).map((name) => [name, packageText(packages[name])]),
    "      "
  )

const pinText = (pin: Pin): string =>
  block(
    [
      ...(["library", "base", "publicKeys", "serial"] as const).map((key) => [key, JSON.stringify(pin[key])] as const),
      ["packages", packagesText(pin)]
    ],
    "    "
  )

export const isSamePin = (a: Pin | undefined, b: Pin): boolean => a !== undefined && pinText(a) === pinText(b)

/** Sorted by id. Nothing in it speaks of the whole, as a date or a checksum would, since every merge would clash there. */
export const pinsText = (pins: Pins): string => {
  const items = sortBy(pins, ([id]) => id).map(([id, pin]) => [id, pinText(pin)] as const)
  const members = [
    ["format", JSON.stringify(FORMAT)],
    ["version", "1"],
    ["items", block(items, "  ")]
  ] as const
  return `${block(members, "")}\n`
}
