/** Which pack a hook means. All components that name one pack share one binding of it. */
import { createContext, createElement, type ReactNode, useContext, useEffect, useMemo } from "react"
import { type Resource, Resources, useResource } from "../../adapters/engines/react/resources.ts"
import type { AnyAssets, Pack, TierName } from "../../apps/runtime/types.ts"
import { cached } from "../../domain/base/collections.ts"
import { MANIFEST_NAME } from "../../domain/deliveries/pack/manifest.ts"
import { openPack } from "../runtime.ts"
import { type Assets, bindPack } from "../three.ts"

interface PackChoice {
  /** A URL for `openPack`, or an open pack, which stays yours to close. By default the `assets.json` beside the page. */
  readonly pack?: string | URL | Pack | Pack<AnyAssets>
  /** The tier to read, where `pack` is a URL. By default the pack's first. */
  readonly tier?: TierName
}

export interface AssetsProviderProps extends PackChoice {
  /** For failures that no render can throw: a reload, or a stream that breaks off. By default `console.error`. */
  readonly onError?: (error: unknown) => void
  readonly children?: ReactNode
}

export interface Binding {
  readonly pack: Pack<AnyAssets>
  readonly assets: Assets<AnyAssets>
  readonly resources: Resources
  readonly onError: (error: unknown) => void
  dispose(): void
}

const Choice = /* @__PURE__ */ createContext<PackChoice>({})
const bindings = /* @__PURE__ */ new Resources()
/** By the key of a binding. */
const listeners = /* @__PURE__ */ new Map<string, Set<(error: unknown) => void>>()
const numbers = /* @__PURE__ */ new WeakMap<object, number>()
let numbered = 0

const keyOf = ({ pack = MANIFEST_NAME, tier }: PackChoice): string => {
  if (typeof pack === "string" || pack instanceof URL) return `${pack}\n${tier ?? ""}`
  if (!numbers.has(pack)) numbers.set(pack, numbered++)
  return String(numbers.get(pack))
}

const bindingOf = (choice: PackChoice): Resource<Binding> => {
  const key = keyOf(choice)
  return bindings.get(key, async () => {
    const { pack: given = MANIFEST_NAME, tier } = choice
    const isOurs = typeof given === "string" || given instanceof URL
    const pack = isOurs ? await openPack<AnyAssets>(given, { tier }) : (given as Pack<AnyAssets>)
    const onError = (error: unknown): void => {
      for (const listener of listeners.get(key) ?? [console.error]) listener(error)
    }
    const assets = bindPack(pack, { onError })
    const dispose = (): void => {
      assets.dispose()
      if (isOurs) pack.close()
    }
    return { pack, assets, resources: new Resources(), onError, dispose }
  })
}

/**
 * Names the pack for the hooks below it, and keeps that open. It never suspends, and may stand outside the canvas.
 * Without a provider, the hooks read the `assets.json` beside the page.
 *
 * @example
 * ```tsx
 * import { Canvas } from "@react-three/fiber"
 * import { AssetsProvider, useModel } from "ashfox/react"
 * import { Suspense } from "react"
 *
 * const Hero = () => <primitive object={useModel("hero.glb").root} />
 *
 * const Game = () => (
 *   <AssetsProvider pack="/game-assets">
 *     <Canvas>
 *       <Suspense fallback={null}>
 *         <Hero />
 *       </Suspense>
 *     </Canvas>
 *   </AssetsProvider>
 * )
 * ```
 */
export const AssetsProvider = ({ pack: given, tier, onError, children }: AssetsProviderProps): ReactNode => {
  const pack = given instanceof URL ? given.href : given
  const choice = useMemo(() => ({ pack, tier }), [pack, tier])
  useEffect(() => bindingOf(choice).lease.hold(), [choice])
  useEffect(() => {
    if (!onError) return undefined
    const key = keyOf(choice)
    const all = cached(listeners, key, () => new Set())
    const listener = (error: unknown): void => onError(error)
    all.add(listener)
    return () => void (all.delete(listener) && all.size === 0 && listeners.delete(key))
  }, [choice, onError])
  return createElement(Choice.Provider, { value: choice }, children)
}

/** Suspends until the pack is open. `load` gives the one resource of its key in that pack. */
export const useBinding = () => {
  const resource = bindingOf(useContext(Choice))
  const binding = useResource(resource)
  const load = <A extends { dispose(): void }>(key: readonly unknown[], make: () => Promise<A>): Resource<A> =>
    binding.resources.get(JSON.stringify(key), make, resource.lease)
  return { ...binding, load }
}
