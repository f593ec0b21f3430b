/** `loadScene` for either engine: which pack a call means, and which calls share their GPU resources. */

import { fromOneVersion } from "../../adapters/engines/one-version.ts"
import { SceneFiles, type ScenePack } from "../../adapters/engines/scene/files.ts"
import { createSceneInstance } from "../../adapters/engines/scene/instance.ts"
import { claimLighting } from "../../adapters/engines/scene/lighting.ts"
import { type LoadedScene, loadSceneTemplate } from "../../adapters/engines/scene/template.ts"
import type { SceneEngine, SceneInstance } from "../../adapters/engines/scene/types.ts"
import { createPool, type Pool, type Shared } from "../../adapters/engines/shared.ts"
import type { TierName } from "../../apps/runtime/types.ts"
import { MANIFEST_NAME } from "../../domain/deliveries/pack/manifest.ts"
import { openPack } from "../runtime.ts"

export interface LoadSceneOptions<Host> {
  /** An open pack, or a URL for `openPack`. By default the `assets.json` beside the page. */
  readonly pack?: ScenePack | string | URL
  /**
   * The tier to read, where `pack` is a URL or absent. By default the pack's first. An open pack has its tier already.
   */
  readonly tier?: TierName
  /**
   * The engine's scene, which gets `root` and the environment. By default none in three.js, and the last one created in
   * Babylon.
   */
  readonly scene?: Host
  /** `false` leaves the environment of the engine's scene as it is. */
  readonly environment?: boolean
  /** Called once a change of the pack has reached this instance. */
  readonly onReload?: () => void
  /** For a reload that fails, which leaves the instance as it was. By default `console.error`. */
  readonly onError?: (error: unknown) => void
}

interface HeldPack {
  readonly pack: ScenePack
  dispose(): void
}

const opened = /* @__PURE__ */ createPool<HeldPack>()

/** A pack that is named by its URL stays open until the last of its scenes is disposed. */
const holdPack = async (given: ScenePack | string | URL, tier: TierName | undefined): Promise<HeldPack> => {
  if (typeof given !== "string" && !(given instanceof URL)) return { pack: given, dispose: () => {} }
  const url = new URL(given, globalThis.document?.baseURI ?? globalThis.location?.href)
  const open = async (): Promise<HeldPack> => {
    const pack = await openPack(url, { tier })
    return { pack, dispose: () => pack.close() }
  }
  return opened.take(`${url.href} ${tier ?? ""}`, open, (shared) => ({
    pack: shared.current.pack,
    dispose: shared.hold()
  }))
}

/** By pack, then by whatever owns an engine's GPU resources. */
const pools = /* @__PURE__ */ new WeakMap<ScenePack, WeakMap<object, unknown>>()
/** For each template, the reload under way. One at a time, so that an older version cannot land on a newer one. */
const reloads = /* @__PURE__ */ new WeakMap<object, Promise<void>>()

/**
 * Calls with the same pack and `owner` share one template, so their engines must be able to show each other's. A
 * template is loaded again when any file that it read has changed.
 */
export const loadSceneWith = async <Host extends object, Node extends object, Mesh extends Node, Camera, Texture>(
  engine: SceneEngine<Host, Node, Mesh, Camera, Texture>,
  owner: object,
  path: string,
  options: LoadSceneOptions<Host>
): Promise<SceneInstance<Node, Mesh, Camera, Texture>> => {
  type Loaded = LoadedScene<Host, Node, Mesh, Texture>
  const { pack: given = MANIFEST_NAME, scene: host, environment = true, onReload, onError = console.error } = options
  const { pack, dispose } = await holdPack(given, options.tier)
  const byOwner = pools.get(pack) ?? new WeakMap()
  const pool: Pool<Loaded> = (byOwner.get(owner) as Pool<Loaded> | undefined) ?? createPool()
  pools.set(pack, byOwner.set(owner, pool))

  const load = (): Promise<Loaded> =>
    fromOneVersion(() => {
      const files = new SceneFiles(pack)
      return { loading: loadSceneTemplate(engine, files, path), isOutdated: () => files.changed }
    })
  const reload = (shared: Shared<Loaded>): void => {
    const next = async (): Promise<void> => {
      if (!shared.freed && shared.current.files.changed) shared.swap(await load())
    }
    const report = (error: unknown): void => void (shared.freed || onError(error))
    reloads.set(shared, (reloads.get(shared) ?? Promise.resolve()).then(next).catch(report))
  }
  const instantiate = (shared: Shared<Loaded>) => {
    const unsubscribe = pack.onChange(() => reload(shared))
    return createSceneInstance(engine, shared, {
      lighting: host && environment ? claimLighting(host) : undefined,
      // Later, so that a listener finds every instance swapped, and cannot break the swap off by throwing.
      onSwapped: () => void Promise.resolve().then(onReload).catch(onError),
      onDisposed: () => {
        unsubscribe()
        dispose()
      }
    })
  }
  return pool.take(path, load, instantiate).catch((cause) => {
    dispose()
    throw cause
  })
}
