import * as Effect from "effect/Effect"
import type { ExportProduct } from "../../../domain/deliveries/workspace/deliveries.ts"
import type { Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import type { Step } from "../../failure.ts"
import { stopUnlessServed } from "../deliveries/partial.ts"
import type { Build } from "../engine/build.ts"
import { optimizeModels } from "../transforms/meshes.ts"
import { type Compiled, type Exported, exported } from "./compile.ts"

/** Gives each export its `encoding`, before any pack binds it. */
export const encodeExports: (build: Build, workspace: Workspace, compiled: Compiled) => Step<Compiled> =
  Effect.fnUntraced(function* (build, workspace, compiled) {
    const names = workspace.exports
      .filter(({ name, encoding }) => encoding === "optimized" && compiled.exports.has(name))
      .map(({ name }) => name)
    const sources = names.map((name) => compiled.exports.get(name) as Exported)
    const { assets, diagnostics } = yield* optimizeModels(
      build,
      sources.flatMap((source) => source.assets)
    )
    const exports = new Map(compiled.exports)
    for (const [at, name] of names.entries()) {
      exports.set(name, exported(sources[at].path, assets[at].product as ExportProduct, sources[at].needed))
    }
    return {
      ...compiled,
      exports,
      warnings: yield* stopUnlessServed(build.root, [...compiled.warnings, ...diagnostics])
    }
  })
