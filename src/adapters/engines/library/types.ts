/** What a game sees of a library's items, in either engine. */
import type {
  CharacterItem,
  ClipEntry,
  ItemOfType,
  ItemType,
  LocomotionGraph,
  MapName,
  TextureItem
} from "../../../domain/deliveries/library/items.ts"
import type { Tier } from "../../../domain/deliveries/library/tiers.ts"
import type { ModelInstance } from "../model/types.ts"

export interface TakeOptions {
  /** In place of the library's own. */
  readonly tier?: Tier
}

export interface SourceFile {
  readonly sha256: string
  read(): Promise<Uint8Array>
}

/** What the bindings need of the runtime's library. */
export interface LibrarySource {
  item<Type extends ItemType>(id: string, options: TakeOptions & { type: Type }): Promise<ItemOfType<Type>>
  file(reference: string, options: TakeOptions & { item: string }): Promise<SourceFile>
  readonly tier: Tier
  /** Another object whenever the library has moved to another catalog. */
  readonly catalog?: object
}

export interface TextureOptions extends TakeOptions {
  /** Where v is 0 on the meshes that will show it: `top` in glTF and by default, `bottom` in an engine's own shapes. */
  readonly uvOrigin?: "top" | "bottom"
}

export interface MaterialOptions extends TextureOptions {
  /** The name of one of the material's variants. By default the material itself. */
  readonly variant?: string
}

export interface TextureSet<Texture> {
  readonly item: TextureItem
  /** By name, such as `baseColor`, `normal` or `orm`. Materials share them, so clone one to change it. */
  readonly maps: Readonly<Partial<Record<MapName, Texture>>>
  dispose(): void
}

export interface PropOptions extends TakeOptions {
  /** Of `root`, in the scene's own axes. The origin by default. */
  readonly position?:
    | readonly [x: number, y: number, z: number]
    | { readonly x: number; readonly y: number; readonly z: number }
}

export interface CharacterOptions extends PropOptions {
  /** By default a grey capsule stands in until the model has loaded. `false` shows nothing. */
  readonly placeholder?: boolean
}

export interface Character<Node, Mesh> {
  readonly id: string
  /** The game's to move, turn and scale, from the start. The model swaps in below it. */
  readonly root: Node
  /** Rejects if the model cannot be loaded, and the placeholder then stays. */
  readonly ready: Promise<Character<Node, Mesh>>
  /** Once it is ready. An assembly takes the fields that it lacks from the part that supplies its skeleton. */
  readonly item: CharacterItem | undefined
  /** Once it is ready: its nodes, meshes and attachments. Clips join it when they are bound. */
  readonly model: ModelInstance<Node, Mesh> | undefined
  /** With its animation groups and its locomotion player. */
  dispose(): void
}

export interface BoundClips<Group> {
  /** One for each clip, in the order of `clips`. None is playing. */
  readonly groups: Group[]
  readonly clips: readonly ClipEntry[]
  /** Throws for an unknown name, and suggests the nearest. */
  group(name: string): Group
}

export interface NotifyEvent {
  readonly name: string
  /** In the clip, in seconds. */
  readonly time: number
  /** The author's own, from the clip's description. */
  readonly data?: unknown
  readonly clip: string
  /** The state of the graph that played the clip. */
  readonly state: string
}

export interface LocomotionOptions {
  /** In place of the character's own. It is needed where the character has none. */
  readonly graph?: LocomotionGraph
  /** Over the ground, in metres a second. 0 by default. */
  readonly speed?: number
  /** Called as time passes a named moment of a clip, such as a footstep. */
  readonly onNotify?: (notify: NotifyEvent) => void
}

/** Plays a character's graph of states. It does not move `root`. */
export interface Locomotion {
  /** Over the ground, in metres a second. Set it in every frame: a blend mixes the two clips around it. */
  speed: number
  /** The present one of `states`. */
  readonly state: string
  /** The names that `go` takes. */
  readonly states: readonly string[]
  /** The mix that is showing. The weights add up to 1. */
  readonly layers: readonly { readonly clip: string; readonly time: number; readonly weight: number }[]
  /** Cross-fades to a state. A looping state that is playing runs on, so a game may call this in every frame. */
  go(state: string, options?: { readonly fadeSeconds?: number }): void
  /** Calls it at each notify of the heaviest clip, after the bones have moved. Gives the function that unsubscribes. */
  onNotify(listener: (notify: NotifyEvent) => void): () => void
  /** Returns the character to rest, and to whatever else animates it. */
  dispose(): void
}
