/** From source files to products. A new source format is one more importer in `IMPORTERS`. */
import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/diagnostic/diagnostic.ts"
import { type Product, productFile } from "../../../domain/pack/product.ts"
import { extensionOf } from "../../../domain/path/path.ts"
import { familyOf, SOURCE_EXTENSIONS, type SourceFamily } from "../../../domain/source/source-kind.ts"
import type { Build } from "../build.ts"
import type { Step } from "../contents.ts"
import type { SourceRequest } from "../sources/sources.ts"
import { importGltf } from "./gltf.ts"
import { type Imported, type Importer, type OpenSource, withOneJob } from "./importer.ts"

const IMPORTERS: Record<SourceFamily | "file", Importer> = {
  gltf: importGltf,
  image: withOneJob("image.import", ({ extension, width, height }, [output]) => ({
    kind: "sprite",
    file: productFile(extension, output),
    width,
    height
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
  /** The files that these sources refer to, or would if they were whole. */
  readonly dependencies: ReadonlySet<string>
  readonly diagnostics: readonly Diagnostic[]
}

/** A file that no importer reads becomes a product of kind `file`. */
export const importSources: (build: Build, requests: readonly SourceRequest[]) => Step<Imports> = Effect.fnUntraced(
  function* (build, requests) {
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
      for (const [at, imported] of (yield* importer(build, sources)).entries())
        results.push([sources[at].path, imported])
    }
    return {
      products: new Map(results.flatMap(([path, { product }]) => (product ? [[path, product]] : []))),
      dependencies: new Set(results.flatMap(([, { dependencies }]) => dependencies ?? [])),
      diagnostics: results.flatMap(([, { diagnostics }]) => diagnostics)
    }
  }
)

export const unreadableKind = ({ path, from }: SourceRequest): Diagnostic =>
  error("source.file", `"${path}" is not a model, an image or a sound that Ashfox reads.`, {
    ...from,
    hint: `It reads ${SOURCE_EXTENSIONS.map((extension) => `.${extension}`).join(", ")}.`
  })
