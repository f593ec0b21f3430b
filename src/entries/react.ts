/**
 * `ashfox/react`: a pack's assets as hooks for react-three-fiber. Each suspends until its asset has loaded, throws a
 * failure to the nearest error boundary, and disposes what it gave when its component unmounts.
 */
import { useFrame } from "@react-three/fiber"
import { useCallback, useLayoutEffect, useMemo } from "react"
import type { CubeTexture, Mesh, Object3D, Scene, Texture } from "three"
import { speakers, unlock } from "../adapters/engines/audio/context.ts"
import { createSound, type LoadedSound, type Sound, type SoundOptions } from "../adapters/engines/audio/sound.ts"
import type { AssetGroup } from "../adapters/engines/groups.ts"
import { createCopies } from "../adapters/engines/model/copies.ts"
import { createInstance } from "../adapters/engines/model/instance.ts"
import type { Placement } from "../adapters/engines/model/placement.ts"
import type { LoadedModel } from "../adapters/engines/model/template.ts"
import type { ModelCopies } from "../adapters/engines/model/types.ts"
import { useClock, useInstance, useRedraw, useVersion } from "../adapters/engines/react/instance.ts"
import { useLighting } from "../adapters/engines/react/lighting.ts"
import { type ClipProps, type TagProps, useClip, useTag } from "../adapters/engines/react/playback.ts"
import { useResource } from "../adapters/engines/react/resources.ts"
import { createSceneInstance } from "../adapters/engines/scene/instance.ts"
import type { LoadedScene as SceneTemplate } from "../adapters/engines/scene/template.ts"
import type { EnvironmentSettings, LoadedEnvironment } from "../adapters/engines/scene/types.ts"
import { type Shared, sharedBehind } from "../adapters/engines/shared.ts"
import type { SpriteImage } from "../adapters/engines/sprite/image.ts"
import { createSprite, type SpriteOptions } from "../adapters/engines/sprite/instance.ts"
import { threeEngine } from "../adapters/engines/three/engine.ts"
import { threeSceneEngine } from "../adapters/engines/three/scene/engine.ts"
import type {
  AssetId,
  ClipName,
  CueName,
  GroupName,
  IdOfFormat,
  IdOfKind,
  LocatorName,
  Pack,
  VariantName
} from "../apps/runtime/types.ts"
import { useBinding } from "./shared/react-binding.ts"
import { type Assets, type LoadedScene, loadScene, type Model, type Sprite } from "./three.ts"

export * from "./shared/engine-exports.ts"
export { AssetsProvider } from "./shared/react-binding.ts"
export type { LoadedScene, Model, Sprite }
/** What `useCopies` gives. */
export type Copies = ModelCopies<Object3D, Mesh>

type SharedModel = Shared<LoadedModel<Object3D, Mesh>>

const useTemplate = (id: string) => {
  const { assets, load } = useBinding()
  return load(["model", id], () => assets.template(id))
}

/**
 * Gives this component its own instance of a model, which the frame loop moves on. It suspends until the model has
 * loaded, and disposes the instance when the component unmounts.
 *
 * @example
 * ```tsx
 * import { useModel } from "ashfox/react"
 *
 * const Hero = ({ walking = true }) => {
 *   const hero = useModel("hero.glb", { clip: walking ? "Walk" : "Idle", fadeSeconds: 0.2 })
 *   return <primitive object={hero.root} position={[0, 0, 1]} />
 * }
 * ```
 */
export const useModel = <Id extends IdOfKind<"model">>(
  id: Id,
  props: ClipProps<NoInfer<ClipName<Id>>, NoInfer<CueName<Id>>> = {}
): Model<ClipName<Id>, CueName<Id>, LocatorName<Id>> => {
  const { instance, lease, current } = useInstance(useTemplate(id), (shared: SharedModel) =>
    createInstance(threeEngine.graph, shared)
  )
  useClip({ instance, lease }, props)
  useClock(instance)
  return current as Model<ClipName<Id>, CueName<Id>, LocatorName<Id>>
}

/**
 * Gives many copies of a model at rest, for the draw calls of one. They are placed anew whenever `placements` is
 * another array, so keep that outside the component or in a `useMemo`. It suspends until the model has loaded.
 *
 * @example
 * ```tsx
 * import { useCopies } from "ashfox/react"
 *
 * const SPOTS = [{ position: [-2, 0, 0] }, { position: [2, 0, 0], scale: 1.5 }]
 * const Trees = () => <primitive object={useCopies("tree.glb", SPOTS).root} />
 * ```
 */
export const useCopies = (id: IdOfKind<"model">, placements?: readonly Placement[]): Copies => {
  const { instance, lease, current } = useInstance(useTemplate(id), (shared: SharedModel) => createCopies(shared))
  useLayoutEffect(() => {
    if (lease.ended || !placements) return undefined
    const placed = placements.map((placement) => instance.add(placement))
    return () => {
      for (const copy of placed) copy.remove()
    }
  }, [instance, lease, placements])
  useRedraw()
  return current
}

/**
 * Gives this component its own sprite, which faces the camera by default. `play` runs a sheet's frames. It suspends
 * until the image has loaded.
 *
 * @example
 * ```tsx
 * import { useSprite } from "ashfox/react"
 *
 * const Coin = () => <primitive object={useSprite("coin.png", { anchor: [0.5, 0] }).root} />
 * ```
 */
export const useSprite = (id: IdOfKind<"sprite">, props: SpriteOptions & TagProps = {}): Sprite => {
  const { assets, load } = useBinding()
  const { billboard, anchor } = props
  const { instance, lease, current } = useInstance(
    load(["sprite", id], () => assets.sprite(id)),
    (shared: Shared<SpriteImage>) => createSprite(threeEngine.graph, threeEngine.createSpriteView, shared, props),
    [billboard, anchor?.[0], anchor?.[1]]
  )
  useTag({ instance, lease }, props)
  useClock(instance)
  return current
}

/**
 * Gives a sound to play any number of times, and suspends until it has loaded. Its voices stop when the component
 * unmounts. It also works outside the canvas.
 *
 * @example
 * ```tsx
 * import { useSound } from "ashfox/react"
 *
 * const Attack = () => {
 *   const hit = useSound("hit.wav")
 *   return <button onClick={() => hit.play({ volume: 0.8 })}>Attack</button>
 * }
 * ```
 */
export const useSound = <Id extends IdOfKind<"sound">>(id: Id, options: SoundOptions = {}): Sound<VariantName<Id>> => {
  const { assets, load, onError } = useBinding()
  const { stream, destination = speakers() } = options
  const create = (shared: Shared<LoadedSound>): Sound => {
    unlock(destination.context)
    return createSound(shared, destination, onError)
  }
  const resource = load(["sound", id, stream], () => assets.sound(id, options))
  // The same object after a reload, or an effect that starts the music would start it again.
  return useInstance(resource, create, [destination]).instance as Sound<VariantName<Id>>
}

interface SceneProps extends ClipProps {
  /** `false` leaves the canvas's environment as it is. */
  readonly environment?: boolean
}

/**
 * Gives this component its own instance of a scene or a prefab, by its logical path, and suspends until that has
 * loaded. The scene's environment lights the canvas.
 *
 * @example
 * ```tsx
 * import { useScene } from "ashfox/react"
 *
 * const Yard = () => <primitive object={useScene("@assets/yard.scene.yaml").root} />
 * ```
 */
export const useScene = (path: string, props: SceneProps = {}): LoadedScene => {
  const { pack, load, onError } = useBinding()
  const { instance, lease, current, version } = useInstance(
    load(["scene", path], () => loadScene(path, { pack, onError })),
    (loaded: Shared<SceneTemplate<Scene, Object3D, Mesh, CubeTexture>>) =>
      createSceneInstance(threeSceneEngine(), loaded, { onSwapped: () => {}, onDisposed: () => {} })
  )
  useLighting(props.environment === false ? undefined : version.showEnvironment)
  useClip({ instance, lease }, props)
  useClock(instance)
  return current
}

/**
 * Lights the canvas with an HDR or EXR panorama while the component is mounted, and gives its texture. It suspends
 * until the file has loaded.
 *
 * @example
 * ```ts
 * import { useEnvironment } from "ashfox/react"
 *
 * const Sky = () => {
 *   useEnvironment("noon.exr", { intensity: 0.5, background: true })
 *   return null
 * }
 * ```
 */
export const useEnvironment = (id: IdOfFormat<"sky">, settings: Partial<EnvironmentSettings> = {}): Texture => {
  const { assets, load } = useBinding()
  const held = useResource(load(["environment", id], () => assets.environment(id)))
  const sky = useVersion(sharedBehind<LoadedEnvironment<Scene, Texture>>(held))
  const { intensity = 1, rotation = 0, background = false } = settings
  const show = (host: Scene) => sky.show(host, { intensity, rotation, background })
  useLighting(useCallback(show, [sky, intensity, rotation, background]))
  useRedraw()
  return sky.texture
}

/**
 * Gives a KTX2, HDR or EXR file as a texture, and suspends until it has loaded. All components get the same texture for
 * one id.
 *
 * @example
 * ```tsx
 * import { useTexture } from "ashfox/react"
 *
 * const Dome = () => (
 *   <mesh>
 *     <sphereGeometry />
 *     <meshBasicMaterial map={useTexture("noon.exr")} />
 *   </mesh>
 * )
 * ```
 */
export const useTexture = (id: IdOfFormat<"ktx2" | "hdr" | "sky">): Texture => {
  const { assets, load } = useBinding()
  const held = useResource(load(["texture", id], () => assets.texture(id)))
  useVersion(sharedBehind(held))
  useRedraw()
  return held.texture
}

/**
 * Loads a group's assets side by side, where one component's hooks would load in turn, and suspends until all are
 * there. They stay loaded while the component is mounted. It also works outside the canvas.
 *
 * @example
 * ```tsx
 * import { useGroup } from "ashfox/react"
 *
 * const Hud = () => <p>Loaded {useGroup("hud").ids.join(", ")}</p>
 * ```
 */
export const useGroup = (name: GroupName): Pick<AssetGroup<AssetId>, "ids"> => {
  const { assets, load } = useBinding()
  return useResource(load(["group", name], () => assets.group(name))) as AssetGroup<AssetId>
}

/**
 * Gives the open pack, for its manifest and its files, and suspends until it is open. It also works outside the canvas.
 *
 * @example
 * ```tsx
 * import { usePack } from "ashfox/react"
 *
 * const Status = () => <p>{usePack().offline ? "Offline" : "Online"}</p>
 * ```
 */
export const usePack = (): Pack => useBinding().pack as unknown as Pack

/** For each binding, the components that use it. The first moves it on, so that its time passes once. */
const drivers = /* @__PURE__ */ new WeakMap<object, Set<object>>()

/**
 * Gives the three.js binding, for what a game makes outside a render. The frame loop moves those things on, and you
 * dispose them.
 *
 * @example
 * ```ts
 * import { useThree } from "@react-three/fiber"
 * import { useAssets } from "ashfox/react"
 * import { useEffect } from "react"
 *
 * const Spawner = () => {
 *   const assets = useAssets()
 *   const scene = useThree((state) => state.scene)
 *   useEffect(() => {
 *     const loading = assets.model("hero.glb")
 *     loading.then((hero) => scene.add(hero.root))
 *     return () => void loading.then((hero) => hero.dispose())
 *   }, [assets, scene])
 *   return null
 * }
 * ```
 */
export const useAssets = (): Omit<Assets, "update" | "dispose"> => {
  const { assets } = useBinding()
  const self = useMemo(() => ({}), [])
  useLayoutEffect(() => {
    const all = drivers.get(assets) ?? new Set()
    drivers.set(assets, all.add(self))
    return () => void all.delete(self)
  }, [assets, self])
  useFrame((_, seconds) => {
    if (drivers.get(assets)?.values().next().value === self) assets.update(seconds)
  })
  return assets as unknown as Assets
}
