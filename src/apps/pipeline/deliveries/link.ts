/** Writes into each file that names other assets where those lie in the pack. */

import * as Effect from "effect/Effect"
import { type Diagnostic, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { closedCycles } from "../../../domain/base/graph.ts"
import { parentOf, relativeUri } from "../../../domain/base/path/path.ts"
import { encodeUtf8 } from "../../../domain/base/text/encoding.ts"
import type { Placement } from "../../../domain/deliveries/pack/game-pack.ts"
import { filesOf } from "../../../domain/deliveries/pack/kinds/all.ts"
import { mapHolders, type PackAsset, type Product, productFile } from "../../../domain/deliveries/pack/product.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { jobsOfFormat } from "../engine/jobs/of-values.ts"
import type { AnyFormat } from "../engine/plugin.ts"

type Place = (assets: readonly PackAsset[]) => readonly Placement[]

const linksOf = ({ product }: PackAsset) => product.links as NonNullable<Product["links"]>

/** Each of `some`, with the names that `placements` give. */
const withNames = Effect.fnUntraced(function* (
  { toolkit, runner }: Build,
  some: readonly PackAsset[],
  placements: readonly Placement[]
) {
  const paths = new Map(placements.map(({ id, paths }) => [id, paths[0]]))
  const plans = some.map((asset) => {
    const { format: name, ids } = linksOf(asset)
    const { link: type } = jobsOfFormat(toolkit.formats.find((one) => one.name === name) as AnyFormat)
    const from = paths.get(asset.id) ?? ""
    const urls = Object.fromEntries(
      Object.entries(ids).map(([reference, id]) => [reference, relativeUri(from, paths.get(id) ?? "")])
    )
    return filesOf(asset.product).map(({ file }) => ({
      type,
      options: { extension: file.extension, folder: parentOf(from), urls },
      inputs: [file],
      file: asset.path
    }))
  })
  const results = yield* runner.run(plans.flat())
  let next = 0
  const linked = some.map((asset, at): PackAsset => {
    const links = linksOf(asset)
    const urls = results[next].value?.value ?? plans[at][0].options.urls
    const written = Object.fromEntries(Object.entries(links.ids).map(([reference, id]) => [urls[reference], id]))
    const product = mapHolders(asset.product as Product, (holder) => ({
      ...holder,
      file: productFile(holder.file.extension, results[next++].value?.outputs[0] ?? holder.file)
    }))
    return { ...asset, product: { ...product, links: { ...links, written } } }
  })
  return { linked, diagnostics: results.flatMap((result) => result.diagnostics) }
})

/**
 * Files that name each other cannot each be named after their own content, which would hold those names. So they are
 * linked once on trial, and all are named after the results. That hash changes whenever one of the real files does.
 */
const namedTogether = Effect.fnUntraced(function* (
  build: Build,
  cycle: readonly PackAsset[],
  placements: readonly Placement[]
) {
  const { linked } = yield* withNames(build, cycle, placements)
  const hashes = linked.flatMap(({ product }) => filesOf(product).map(({ file }) => file.sha256))
  const { sha256: nameHash } = yield* build.contents.add(encodeUtf8(hashes.sort().join()))
  return cycle.map((asset): PackAsset => ({ ...asset, nameHash }))
})

/**
 * A name may depend on its file's content, by a hash or a tier's mark, so a file is linked only after all that it names. `place` gives a
 * placement for each asset.
 */
export const linkAssets: (
  build: Build,
  assets: readonly PackAsset[],
  place: Place
) => Step<Outcome<readonly PackAsset[]>> = Effect.fnUntraced(function* (build, given, place) {
  const assets = [...given]
  const diagnostics: Diagnostic[] = []
  const waiting = new Map<string, number>()
  for (const [at, { id, product }] of assets.entries()) if (product.links) waiting.set(id, at)
  const assetOf = (id: string): PackAsset => assets[waiting.get(id) as number]
  const replace = (some: readonly PackAsset[]): void => {
    for (const asset of some) assets[waiting.get(asset.id) as number] = asset
  }
  const awaitedBy = (id: string): string[] =>
    Object.values(linksOf(assetOf(id)).ids).filter((other) => waiting.has(other))
  while (waiting.size > 0) {
    let ready = [...waiting.keys()].filter((id) => awaitedBy(id).length === 0)
    if (ready.length === 0) {
      const [cycles, placements] = [closedCycles([...waiting.keys()], awaitedBy), place(assets)]
      for (const cycle of cycles) replace(yield* namedTogether(build, cycle.map(assetOf), placements))
      ready = cycles.flat()
    }
    const made = yield* withNames(build, ready.map(assetOf), place(assets))
    diagnostics.push(...made.diagnostics)
    replace(made.linked)
    for (const id of ready) waiting.delete(id)
  }
  return outcome(assets, diagnostics)
})
