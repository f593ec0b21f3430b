/** YAML files of any sort, settings and saved games included, as node trees. Paths may be logical under `withAssetRoots`. */
import * as Effect from "effect/Effect"
import { error, inFile, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { MAX_YAML_BYTES } from "../../../domain/base/limits.ts"
import type { YamlFile } from "../../../domain/formats/yaml/node.ts"
import { parseYaml } from "../../../domain/formats/yaml/parse.ts"
import { printYaml } from "../../../domain/formats/yaml/print.ts"
import { FileSystem, type FileSystemError } from "../../../ports/file-system.ts"
import { replaceFile } from "../../files/replace.ts"

/** A failing disk is a diagnostic too, with the code `file.missing`, `file.denied`, `file.full` or `file.failed`. */
export type NodeFileResult = Effect.Effect<Outcome<YamlFile>, never, FileSystem>

const reported = (path: string, work: Effect.Effect<Outcome<YamlFile>, FileSystemError, FileSystem>): NodeFileResult =>
  work.pipe(
    Effect.catch(({ reason, message }) =>
      Effect.succeed(outcome<YamlFile>(undefined, [error(`file.${reason}`, message)]))
    ),
    Effect.map(({ value, diagnostics }) => ({ value, diagnostics: inFile(path, diagnostics) }))
  )

/**
 * Reads any YAML file as a tree that keeps its comments and layout. It never fails: a bad file or a failing disk gives
 * diagnostics, and no `value`.
 *
 * @example
 * ```ts
 * import { toPlain } from "ashfox"
 * import { nodeLayer, readNodeFile } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { value } = await Effect.runPromise(Effect.provide(readNodeFile("settings.yaml"), nodeLayer()))
 * console.log(value && toPlain(value.root)) // => { volume: 8 }
 * ```
 */
export const readNodeFile = (path: string): NodeFileResult =>
  reported(
    path,
    Effect.gen(function* () {
      const fs = yield* FileSystem
      const real = yield* fs.realPath(path)
      const [stat] = yield* fs.statMany([real])
      // One byte past the limit is enough for the parser to refuse it.
      return parseYaml(yield* fs.readRange(real, 0, Math.min(stat?.byteLength ?? 0, MAX_YAML_BYTES) + 1))
    })
  )

/**
 * Writes a tree as a YAML file. A reader sees the old file or the new, never a part. A tree that would not read back is
 * refused, and a failure comes as diagnostics.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { toNode } from "ashfox"
 * import { nodeLayer, writeNodeFile } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const save = writeNodeFile("save.yaml", { root: toNode({ level: 3 }) })
 * await Effect.runPromise(Effect.provide(save, nodeLayer()))
 * console.log(readFileSync("save.yaml", "utf8")) // => "level: 3\n"
 * ```
 */
export const writeNodeFile = (path: string, file: YamlFile): NodeFileResult =>
  reported(
    path,
    Effect.gen(function* () {
      const bytes = printYaml(file)
      const written = parseYaml(bytes)
      if (!written.value) return written
      yield* replaceFile(yield* (yield* FileSystem).realPath(path), bytes, { durable: true })
      return written
    })
  )
