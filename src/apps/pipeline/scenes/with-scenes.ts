/** Adds a project's scenes to the assets that a pack has of its own. */

import * as Effect from "effect/Effect"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { aliasOf, type LogicalPath } from "../../../domain/base/path/logical.ts"
import type { Exclusion } from "../../../domain/deliveries/folder/selection.ts"
import type { PackAsset, Product } from "../../../domain/deliveries/pack/product.ts"
import { documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import { gatherAssets } from "../deliveries/select.ts"
import { variantsOf } from "../deliveries/variants.ts"
import { withExclusion } from "../engine/sources/exclusion.ts"
import { formatByName } from "../engine/toolkit.ts"
import type { Selection } from "../pack/build.ts"
import { pathFrom } from "./exclusion.ts"
import { closureOfAllowed } from "./partial.ts"
import { type Assets, scanAssets } from "./project.ts"

/** Keeps these files apart from those of the pack that has the scenes beside it. */
const SOURCES_FOLDER = "logical"

interface SceneOptions {
  /** The folder that the paths of the pack's own assets start from. */
  readonly from: string
  readonly exclusion?: Exclusion
  readonly included?: readonly LogicalPath[]
  /** Whether an image of the pack's own still ships beside the texture that the settings make of it. By default it does. */
  readonly staysSprite?: PathTest
}

/**
 * For development, where any entry may be asked for: `own`, every document, and each other asset of `@assets`. An asset
 * that `own` has already gets its logical path as a second id.
 */
export const withScenes = Effect.fnUntraced(function* (
  build: Assets,
  own: Selection,
  { from, exclusion, included = [], staysSprite = () => true }: SceneOptions
) {
  const byPath = new Map(
    own.assets.flatMap((asset) =>
      asset.export && asset.product.kind !== "model" ? [] : [[asset.path, asset] as const]
    )
  )
  const twinOf = (path: LogicalPath) =>
    byPath.get(path) ?? byPath.get(build.taken?.pathOf(path) ?? pathFrom(from, build.roots, path) ?? "")
  const scanned = yield* scanAssets(build, exclusion)
  const entries = [...scanned.files.filter(documentKindOf), ...included]
  const closure = yield* closureOfAllowed(build, entries, { isExcluded: exclusion?.file, twinOf })
  const taken = new Set([...closure.assets.map(({ id }) => id), ...closure.aliases.keys()])
  // What is built into a model has no logical path of its own, unless the pack ships it too.
  const parts = new Set([...own.parts.values(), ...closure.parts.values()].flat())
  const isPart = (path: LogicalPath): boolean => parts.has(path) || parts.has(pathFrom(from, build.roots, path) ?? "")
  // Such as a model that the pack has in another format, with its textures.
  const skipped = new Set(own.skipped)
  const selected = exclusion ? withExclusion(build, exclusion.file) : build
  // A source that a scene names, as itself or by a variant, still gives its other assets.
  const varies = (path: LogicalPath): boolean => formatByName(build.toolkit, path)?.hasVariants === true
  const ofAssets = scanned.files.filter((path) => aliasOf(path) === "@assets")
  const isLeft = (path: LogicalPath): boolean => varies(path) || (!taken.has(path) && !isPart(path))
  const rest = yield* gatherAssets(
    { ...selected, isIncluded: (path) => taken.has(path) || twinOf(path) !== undefined },
    ofAssets.filter((path) => !twinOf(path) && isLeft(path) && !skipped.has(pathFrom(from, build.roots, path) ?? "")),
    () => false,
    build.settings
  )
  const loose = ofAssets
    .flatMap((path) => [path, ...variantsOf(path, twinOf(path)?.product)])
    .filter((id) => !taken.has(id))
  const seconds = loose.flatMap((path) => (twinOf(path) ? [[path, twinOf(path)?.id as string] as const] : []))
  const aliases = new Map([...closure.aliases, ...seconds])
  const logical = [...closure.assets, ...rest.assets.filter(({ id }) => !taken.has(id) && !aliases.has(id))]
  const shipped = new Set(
    [...closure.graph.nodes.keys()].map((path) => pathFrom(from, build.roots, ownerOfSidecar(path) ?? path))
  )
  const marked = (asset: PackAsset): PackAsset =>
    closure.takenApart.has(asset.id) ? { ...asset, product: { ...asset.product, takenApart: true } as Product } : asset
  const textures = new Set(
    closure.assets.flatMap(({ id, product }) =>
      product.kind === "file" && product.textureUse ? (twinOf(id) ?? []) : []
    )
  )
  const needed = new Set(own.assets.flatMap(({ product }) => product.needs ?? []))
  const kept = own.assets.filter((asset) => !textures.has(asset) || needed.has(asset.id) || staysSprite(asset.id))
  return {
    assets: [...kept.map(marked), ...logical.map((asset) => ({ ...asset, folder: SOURCES_FOLDER }))],
    aliases,
    unread: [...(own.unread ?? []), ...closure.unread],
    parts: new Map([...own.parts, ...closure.parts, ...rest.parts]),
    skipped: own.skipped?.filter((path) => !shipped.has(ownerOfSidecar(path) ?? path)),
    diagnostics: [own, scanned, closure, rest].flatMap(({ diagnostics }) => diagnostics)
  } satisfies Selection
})
