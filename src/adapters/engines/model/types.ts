/** What a game sees of a model, in either engine. */
import type { ClipInfo } from "./clips.ts"
import type { CueEvent } from "./cues.ts"
import type { Placement } from "./placement.ts"
import type { PlayClipOptions } from "./player.ts"

/** Babylon's `AnimationGroup` or three.js's `AnimationClip`, by the type of the engine's nodes. */
export type AnimationOf<Node> = Node extends { getScene(): { animationGroups: (infer Group)[] } }
  ? Group
  : Node extends { animations: (infer Clip)[] }
    ? Clip
    : unknown

export interface PoseLayer<Clip extends string = string> {
  readonly clip: Clip
  /** In seconds. */
  readonly time: number
  /** 1 by default. */
  readonly weight?: number
}

/** A call that takes the name of a node, a clip, a cue or a locator throws for an unknown one, and suggests the nearest. */
export interface ModelInstance<
  Node,
  Mesh,
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> {
  /** The game's to move, turn and scale. It stays the same object through a live reload; the nodes below do not. */
  readonly root: Node
  /** What `play` takes, with each clip's length and cues. */
  readonly clips: readonly ClipInfo<Clip, Cue>[]
  /** As the source spells them, each once. */
  readonly nodeNames: readonly string[]

  /** The clip that is playing, paused or held on its last frame. */
  readonly clip: Clip | undefined
  /** Of that clip, in seconds. */
  readonly time: number
  readonly paused: boolean
  /** Time moves the pose on: a clip runs, or a fade does. */
  readonly playing: boolean
  /** Of that clip: 1 is its own pace, and below 0 it runs backwards. */
  speed: number
  /** Starts the clip over, unless it is already looping and no `time` is given. */
  play(clip: Clip, options?: PlayClipOptions): void
  /** Returns to the rest pose, at once or over `fadeSeconds`. */
  stop(options?: { readonly fadeSeconds?: number }): void
  /** Holds the present pose until `resume`. */
  pause(): void
  resume(): void
  /** Shows that moment of the present clip at once, paused or not. */
  seek(seconds: number): void
  /**
   * Holds a mix of clips, for a game that keeps their times and weights itself. Below a total weight of 1, the rest
   * pose fills in.
   */
  pose(layers: readonly PoseLayer<Clip>[]): void
  /** Moves time on. A binding's `update` does this for all of its instances. */
  update(seconds: number): void
  /** Calls it as time passes each cue of the present clip, after the nodes have moved. Gives the function that unsubscribes. */
  onCue(listener: (cue: CueEvent<Cue, Clip>) => void): () => void
  /** The same for the cues of one name. */
  onCue(name: Cue, listener: (cue: CueEvent<Cue, Clip>) => void): () => void

  /** Every clip for the engine's own animation system, bound to this instance. A live reload makes new ones. */
  readonly animations: AnimationOf<Node>[]
  /** One of those, without the cost of making the others. */
  animation(clip: Clip): AnimationOf<Node>

  /** The first node of that name. `Left/Hand` is the `Hand` below `Left`. */
  node(name: string): Node
  /** The names of the locators that its pack lists. */
  readonly locators: readonly Locator[]
  /** The node of one of those. A live reload makes a new one, and moves the game's children over. */
  locator(name: Locator): Node
  /** Every node of that name. */
  nodes(name: string): Node[]
  /** The meshes on and below every node of that name, or else of the whole model. */
  meshes(name?: string): Mesh[]
  /** Undoes `hide` for every node of these names. */
  show(...names: string[]): void
  /** Hides every node of these names, with all that is below them. */
  hide(...names: string[]): void
  /** `false` also where a node above it is hidden. */
  isVisible(name: string): boolean
  /** Makes an object, or another model or sprite, follow a node. Its own transform counts from there, in scene units. */
  attach(name: string, object: Node | { readonly root: Node }): void
  /** Leaves the object without a parent. */
  detach(object: Node | { readonly root: Node }): void

  /** What was attached comes loose, and is not disposed. */
  dispose(): void
}

/** One of a set of copies. */
export interface Copy {
  /** What is left out stays as it was. */
  set(placement: Placement): void
  remove(): void
}

/** Copies of a model at rest, drawn together. */
export interface ModelCopies<Node, Mesh> {
  /** The game's to move, turn and scale. Copies are placed within it. */
  readonly root: Node
  readonly count: number
  /** In the order in which they were added. */
  readonly all: readonly Copy[]
  /** Adds a copy, by default at the origin. */
  add(placement?: Placement): Copy
  /** Removes every copy. */
  clear(): void
  /** The engine's instanced meshes, for shadows and materials. A live reload makes new ones. */
  meshes(): Mesh[]
  /** The copy that a ray has hit, by the hit's mesh and its `instanceId` or `thinInstanceIndex`. */
  copyAt(mesh: Node | null, index: number | undefined): Copy | undefined
  /** Lets go of the model. Until then, the copies outlive their template. */
  dispose(): void
}

/** Keeps a model loaded, and makes instances of it without waiting. */
export interface ModelTemplate<
  Node,
  Mesh,
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> {
  readonly clips: readonly ClipInfo<Clip, Cue>[]
  /** A new instance, at rest. */
  instantiate(): ModelInstance<Node, Mesh, Clip, Cue, Locator>
  /** A new set of copies, which costs the draw calls of one. Throws for a skinned model. */
  copies(placements?: Iterable<Placement>): ModelCopies<Node, Mesh>
  /** Its instances and copies live on. The GPU's copy goes with the last of them. */
  dispose(): void
}
