/** Loads each asset of one kind once for all who use it, and again when the pack's entry for it changes. */
import type { Asset, Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { unknownIdMessage } from "../../domain/deliveries/pack/unknown-id.ts"
import { AssetError } from "../../ports/asset-error.ts"
import { disposed } from "./errors.ts"
import { fromOneVersion } from "./one-version.ts"
import { createPool, type Freeable, type Shared } from "./shared.ts"

export interface Catalog {
  has(id: string): boolean
  get(id: string): Asset
}

/** The files that an asset is read from. A packed sprite has none of its own, and changes with its page. */
export const filesOf = (catalog: Catalog, asset: Asset): Asset["files"] =>
  asset.kind === "sprite" && asset.atlas !== undefined && catalog.has(asset.atlas)
    ? catalog.get(asset.atlas).files
    : asset.files

/** A model changes with the files that hold its clips too. */
const versionOf = (catalog: Catalog, asset: Asset): string => {
  const needed = (asset.needs ?? []).map((id) => catalog.has(id) && catalog.get(id).files)
  return JSON.stringify([asset, filesOf(catalog, asset), needed])
}

type OfKind<Kind> = Extract<Asset, { kind: Kind }>

export const liveAssets = <Kind extends Asset["kind"], A extends Freeable>(
  catalog: Catalog & { readonly manifest?: Manifest },
  kind: Kind,
  onError: (error: unknown) => void,
  /** Told of each use, so that it may take a hold of its own. */
  onUse: (id: string, shared: Shared<A>) => void
) => {
  type Loader = (asset: OfKind<Kind>) => Promise<A>
  const pool = createPool<A>()
  /** Where each loaded value came from. An entry holds its files' hashes, so any change shows in its text. */
  const origins = new WeakMap<A, { id: string; entry: string; load: () => Promise<A> }>()
  let alive = true

  const entryOf = (id: string): OfKind<Kind> => {
    // The pack would list ids of any kind.
    if (catalog.manifest && !catalog.has(id))
      throw new AssetError("asset.unknown", unknownIdMessage(catalog.manifest, String(id).normalize("NFC"), kind))
    const asset = catalog.get(id)
    if (asset.kind === kind) return asset as OfKind<Kind>
    const article = asset.kind === "atlas" ? "an" : "a"
    throw new AssetError("asset.kind", `The asset "${id}" is ${article} ${asset.kind}, not a ${kind}.`)
  }

  const hasChanged = (id: string, entry: string): boolean =>
    catalog.has(id) && versionOf(catalog, catalog.get(id)) !== entry

  const reloadOne = async (pending: Promise<Shared<A>>): Promise<void> => {
    // A first load that fails is its caller's to report.
    const shared = await pending.catch(() => undefined)
    const origin = shared && !shared.freed && origins.get(shared.current)
    if (origin && hasChanged(origin.id, origin.entry)) shared.swap(await origin.load())
  }

  const report = (error: unknown) => alive && onError(error)

  return {
    /** `mode` tells apart ways to load one id that cannot share their result. */
    take: async <Handle>(id: string, mode: string, loadAsset: Loader, use: (shared: Shared<A>) => Handle) => {
      const load = (): Promise<A> =>
        fromOneVersion(() => {
          if (!alive) throw disposed("The binding")
          const asset = entryOf(id)
          const entry = versionOf(catalog, asset)
          const loading = loadAsset(asset).then((value) => {
            origins.set(value, { id: asset.id, entry, load })
            return value
          })
          return { loading, isOutdated: () => hasChanged(id, entry) }
        })
      return pool.take(`${mode} ${id}`, load, (shared) => {
        if (!alive) {
          shared.close()
          throw disposed("The binding")
        }
        onUse(origins.get(shared.current)?.id ?? id, shared)
        return use(shared)
      })
    },
    /** Swaps in what has changed. An asset that is gone, or fails to load, stays as it was. */
    reload: () => Promise.all([...pool.entries.values()].map((one) => reloadOne(one).catch(report))),
    dispose: () => {
      alive = false
      pool.close()
    }
  }
}
