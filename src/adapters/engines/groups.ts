/** A pack's group as one more holder of its assets, beside instances and templates. */

import type { Asset } from "../../domain/deliveries/pack/manifest.ts"
import { withNeeds } from "../../domain/deliveries/pack/needs.ts"
import { documentKindOf } from "../../domain/deliveries/scene/formats.ts"
import { disposed } from "./errors.ts"
import type { Catalog } from "./live-assets.ts"
import type { Shared } from "./shared.ts"

export interface GroupOptions {
  /** Aborts the download. */
  readonly signal?: AbortSignal
  /** Of the download, in bytes. Decoding follows it. */
  readonly onProgress?: (progress: { readonly loaded: number; readonly total: number }) => void
}

export interface AssetGroup<Id extends string = string> {
  /** The group's assets, with all that they need. */
  readonly ids: readonly Id[]
  /** Frees whatever no other group and no living instance, template or sound uses. */
  dispose(): void
}

export interface GroupSource extends Catalog {
  group(name: string): string[]
  preload(ids: readonly string[], options?: GroupOptions): Promise<void>
  release(ids: readonly string[]): void
}

/** Enough to keep the browser's decoders busy, without every file of a level in memory at once. */
const LOADS_AT_ONCE = 8

/** `loadScene` builds a scene from its files itself, so to load them one by one would be to load them twice. */
const outsideScenes = (assets: readonly Asset[]): Asset[] => {
  const byId = new Map(assets.map((asset) => [asset.id, asset]))
  const scenes = assets.filter(({ id }) => documentKindOf(id))
  // By file, since a scene's model may also be in the pack under a plain id.
  const hashesOf = ({ files }: Asset): string[] => files.map(({ sha256 }) => sha256)
  const inScenes = new Set(withNeeds(scenes, (id) => byId.get(id)).flatMap(hashesOf))
  return assets.filter((asset) => !hashesOf(asset).some((hash) => inScenes.has(hash)))
}

export const trackGroups = (pack: GroupSource, onError: (error: unknown) => void) => {
  const open = new Set<{ keep(id: string, shared: Shared<unknown>): void; dispose(): void }>()

  /** `loadAsset` must lead to `keep`. */
  const load = async (
    name: string,
    loadAsset: (asset: Asset) => Promise<unknown> | undefined,
    options: GroupOptions = {}
  ): Promise<AssetGroup> => {
    const ids = pack.group(name)
    const members = new Set(ids)
    const holds = new Map<Shared<unknown>, () => void>()
    let isPreloaded = false
    const group = {
      keep: (id: string, shared: Shared<unknown>): void => {
        if (members.has(id) && !holds.has(shared)) holds.set(shared, shared.hold())
      },
      dispose: (): void => {
        open.delete(group)
        for (const release of holds.values()) release()
        holds.clear()
        if (isPreloaded) pack.release(ids)
        isPreloaded = false
      }
    }
    const check = (): void => {
      options.signal?.throwIfAborted()
      if (!open.has(group)) throw disposed("The binding")
    }
    open.add(group)
    try {
      // A full disk costs the offline start, and is no reason to keep a player out of the level.
      await pack
        .preload(ids, options)
        .catch((cause) => (cause?.code === "load.storage" ? onError(cause) : Promise.reject(cause)))
      isPreloaded = true
      const waiting = outsideScenes(ids.filter((id) => pack.has(id)).map((id) => pack.get(id))).values()
      const loadInTurn = async (): Promise<void> => {
        for (const asset of waiting) {
          check()
          await loadAsset(asset)
        }
      }
      await Promise.all(Array.from({ length: LOADS_AT_ONCE }, loadInTurn))
      check()
    } catch (cause) {
      group.dispose()
      throw cause
    }
    return { ids: [...ids], dispose: group.dispose }
  }

  return {
    load,
    /** Has every open group with this id hold what was loaded for it. */
    keep: (id: string, shared: Shared<unknown>): void => {
      for (const group of open) group.keep(id, shared)
    },
    dispose: (): void => {
      for (const group of [...open]) group.dispose()
    }
  }
}
