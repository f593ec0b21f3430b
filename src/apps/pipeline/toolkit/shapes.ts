/** What a plugin is, and what each of its functions may give. Types do not hold JavaScript to either. */

import * as Schema from "effect/Schema"
import { schemaProblems } from "../../../domain/base/json/schema-problems.ts"
import type { Answer } from "../engine/plugin.ts"

const that = (expected: string, test: (value: unknown) => boolean) =>
  Schema.Unknown.check(Schema.makeFilter(test, { expected }))

const listOf = <S extends Schema.Top>(item: S) => Schema.optional(Schema.Array(item))

const Name = Schema.String.check(Schema.isPattern(/^[@\w][\w./-]*$/, { expected: "letters, digits and . / _ -" }))
const Extension = Schema.String.check(Schema.isPattern(/^\.?\w[\w.-]*$/, { expected: "an extension, such as png" }))
const Kind = Schema.Literals(["model", "sprite", "sound", "file"])
const Callable = that("a function", (value) => typeof value === "function")
const Setting = Schema.Struct({
  type: Schema.Union([Schema.Literals(["switch", "text", "list", "number"]), Schema.NonEmptyArray(Schema.String)]),
  help: Schema.NonEmptyString
})
const NAMED = { name: Name, settings: Schema.optional(Schema.Record(Schema.String, Setting)) }

export const PluginShape = Schema.Struct({
  name: Name,
  version: Schema.optional(Schema.String),
  formats: listOf(Schema.Struct({ ...NAMED, extensions: Schema.NonEmptyArray(Extension), read: Callable })),
  transforms: listOf(
    Schema.Union([
      Schema.Struct({ ...NAMED, kind: Kind, apply: Callable }),
      Schema.Struct({ ...NAMED, kind: Kind, applyToPack: Callable, jobs: listOf(Schema.Struct({ name: Name })) })
    ])
  )
})

const Bytes = that("a Uint8Array", (value) => value instanceof Uint8Array)
const Content = that("text or a Uint8Array", (value) => typeof value === "string" || value instanceof Uint8Array)
const Output = Schema.Struct({ bytes: Content, extension: Schema.optional(Extension) })
const Stored = Schema.Struct({ sha256: Schema.String, byteLength: Schema.Int })
const References = Schema.Array(Schema.Union([Schema.String, Schema.Struct({ path: Schema.String })]))

const productWith = <File extends Schema.Top>(file: File) =>
  Schema.Union([
    Schema.Struct({ kind: Schema.Literals(["model", "sprite", "file"]), file }),
    Schema.Struct({ kind: Schema.Literal("sound"), variants: Schema.NonEmptyArray(Schema.Struct({ id: Name, file })) })
  ])

const ANSWERS = {
  references: Schema.Union([References, Schema.Struct({ references: References })]),
  plan: Schema.Union([Schema.Struct({ options: Schema.Unknown }), Schema.Struct({ product: productWith(Stored) })]),
  read: Schema.Union([Output, productWith(Output)]),
  link: Schema.Union([Content, Schema.Struct({ bytes: Content, urls: Schema.Record(Schema.String, Schema.String) })]),
  apply: Output,
  run: Schema.Struct({ outputs: Schema.Array(Bytes) }),
  applyToPack: Schema.Struct({
    assets: listOf(Schema.Struct({ id: Schema.String, path: Schema.String, product: productWith(Stored) })),
    sharedFiles: listOf(Stored),
    together: listOf(Schema.Array(Schema.String))
  })
}

/** Waits for the answer of a plugin's function. It throws text, since a stack would lead here and not to the plugin. */
export const checked = async <A>(step: keyof typeof ANSWERS, answer: Answer<A> | undefined): Promise<A> => {
  const value = (await answer) ?? undefined
  const [problem] = value === undefined ? [] : schemaProblems(ANSWERS[step], value, "ignore", "The result")
  if (problem) throw `Its "${step}" gave something that is not valid. ${problem.message}`
  // Options and facts are kept as JSON. This throws where they cannot be, while the plugin still gets the blame.
  const { options, facts, value: result } = Object(value)
  JSON.stringify([options, facts, result])
  return value as A
}
