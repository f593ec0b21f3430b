/** One source as a pack of that asset, its variants and those that it needs. The rest of its folder is left alone. */

import * as Effect from "effect/Effect"
import { nameOf } from "../../../domain/base/path/path.ts"
import { settingsAmong } from "../../../domain/base/settings.ts"
import type { Step } from "../../failure.ts"
import { readAny } from "../deliveries/lone-source.ts"
import { linkedThrough } from "../deliveries/pack.ts"
import { readPaths } from "../deliveries/select.ts"
import { variantsOf } from "../deliveries/variants.ts"
import { passingOver } from "../engine/sources/exclusion.ts"
import { buildPack, type FolderBuild } from "../pack/build.ts"
import { checkedSettings } from "../toolkit/configured.ts"
import { CurrentToolkit } from "../toolkit/current.ts"
import { type FolderOptions, sourceSettings } from "../toolkit/settings.ts"
import { withRootOf } from "./open.ts"

export const buildLonePack: (source: string, directory: string, options: FolderOptions) => Step<FolderBuild> =
  Effect.fnUntraced(function* (source, directory, options) {
    const settings = yield* checkedSettings(options)
    const given = settingsAmong(sourceSettings(yield* CurrentToolkit), options)
    return yield* withRootOf(source, given, (root, file, reading, isPassedOver) =>
      buildPack({
        root,
        directory,
        settings,
        selects: file,
        select: Effect.fnUntraced(function* (build) {
          const [reader, own] = [passingOver(build, isPassedOver), yield* reading(build)]
          const { products, product, warnings } = yield* readAny(reader, file, own)
          const variants = yield* readPaths(reader, variantsOf(file, product), own)
          // What the source needs may name it in turn.
          const ids = new Map([file, ...variantsOf(file, product)].map((path) => [path, nameOf(path)]))
          const assets = [...new Map([...products, ...variants.products])].map(([path, product]) =>
            linkedThrough({ id: ids.get(path) ?? path, path, product }, ids)
          )
          return { assets, parts: new Map(), diagnostics: [...warnings, ...variants.diagnostics] }
        })
      })
    )
  })
