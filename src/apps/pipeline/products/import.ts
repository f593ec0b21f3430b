/** From source files to products. A new source format is one more importer in `IMPORTERS`. */
import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/diagnostic/diagnostic.ts"
import type { Outline } from "../../../domain/language/outline.ts"
import { type FileProduct, type Product, productFile } from "../../../domain/pack/product.ts"
import { emittedNames } from "../../../domain/path/emitted-names.ts"
import { extensionOf, nameOf, withoutExtension } from "../../../domain/path/path.ts"
import { familyOf, SOURCE_EXTENSIONS, type SourceFamily } from "../../../domain/source/source-kind.ts"
import { stopOnErrors } from "../../failure.ts"
import type { Build } from "../build.ts"
import type { Step } from "../contents.ts"
import type { SourceRequest } from "../sources/sources.ts"
import { importBlockbench } from "./blockbench.ts"
import { importGltf } from "./gltf.ts"
import { type Imported, type Importer, type ImportOptions, type OpenSource, withOneJob } from "./importer.ts"
import { importLanguage } from "./language.ts"
import { importVox } from "./vox.ts"

const IMPORTERS: Record<SourceFamily | "file", Importer> = {
  language: importLanguage,
  gltf: importGltf,
  vox: importVox,
  blockbench: importBlockbench,
  image: withOneJob("image.import", ({ extension, width, height }, [output]) => ({
    kind: "sprite",
    file: productFile(extension, output),
    width,
    height
  })),
  aseprite: withOneJob("aseprite.import", (facts, [output]) => ({
    kind: "sprite",
    file: productFile("png", output),
    ...facts
  })),
  sound: withOneJob("sound.import", (info, [output]) => ({
    kind: "sound",
    origin: "imported",
    variants: [{ ...info, id: "default", file: productFile(info.codec, output) }]
  })),
  file: (_, sources) =>
    Effect.succeed(
      sources.map(({ path, digest }) => ({
        product: { kind: "file", file: productFile(extensionOf(path), digest) },
        diagnostics: []
      }))
    )
}

export interface Imports {
  /** By source path. A source that failed has none. */
  readonly products: ReadonlyMap<string, Product>
  /** Of the `.ashfox` sources, modules included. */
  readonly outlines: ReadonlyMap<string, Outline>
  /** The files that these sources refer to, or would if they were whole. */
  readonly dependencies: ReadonlySet<string>
  readonly diagnostics: readonly Diagnostic[]
}

/** A file that no importer reads becomes a product of kind `file`. */
export const importSources: (
  build: Build,
  requests: readonly SourceRequest[],
  options?: ImportOptions
) => Step<Imports> = Effect.fnUntraced(function* (build, requests, options = {}) {
  const groups = new Map<Importer, OpenSource[]>()
  const results: (readonly [string, Imported])[] = []
  for (const [at, { value: digest, diagnostics }] of (yield* build.sources.open(requests)).entries()) {
    const { path } = requests[at]
    if (!digest) {
      results.push([path, { product: undefined, diagnostics }])
      continue
    }
    const importer = IMPORTERS[familyOf(path) ?? "file"]
    if (!groups.has(importer)) groups.set(importer, [])
    groups.get(importer)?.push({ path, digest })
  }
  for (const [importer, sources] of groups) {
    for (const [at, imported] of (yield* importer(build, sources, options)).entries())
      results.push([sources[at].path, imported])
  }
  return {
    products: new Map(results.flatMap(([path, { product }]) => (product ? [[path, product]] : []))),
    outlines: new Map(results.flatMap(([path, { outline }]) => (outline ? [[path, outline]] : []))),
    dependencies: new Set(results.flatMap(([, { dependencies }]) => dependencies ?? [])),
    diagnostics: results.flatMap(([, { diagnostics }]) => diagnostics)
  }
})

/** Why a source that someone named as an asset is none, where its import did not already say. */
export const notAnAsset = ({ path, from }: SourceRequest, { outlines }: Imports): Diagnostic[] => {
  if (outlines.get(path)?.unit === "module") {
    const hint = "Name a source that imports it."
    return [error("source.entry", `"${path}" is a module, which is not built by itself.`, { ...from, hint })]
  }
  if (familyOf(path)) return []
  const hint = `It reads ${SOURCE_EXTENSIONS.map((extension) => `.${extension}`).join(", ")}.`
  return [error("source.file", `"${path}" is not a model, an image or a sound that Ashfox reads.`, { ...from, hint })]
}

export interface LoneSource {
  readonly product: Exclude<Product, FileProduct>
  /** The name in a `.ashfox` source's text, or else one made from the file's. */
  readonly name: string
  readonly warnings: readonly Diagnostic[]
}

export const importOne: (build: Build, path: string, options?: ImportOptions) => Step<LoneSource> = Effect.fnUntraced(
  function* (build, path, options) {
    const imports = yield* importSources(build, familyOf(path) ? [{ path }] : [], options)
    const warnings = yield* stopOnErrors(build.root, [...imports.diagnostics, ...notAnAsset({ path }, imports)])
    const stem = imports.outlines.get(path)?.name ?? withoutExtension(nameOf(path))
    const [{ stem: name }] = emittedNames([{ key: path, stem, extension: "" }], [])
    return { product: imports.products.get(path) as LoneSource["product"], name, warnings }
  }
)
