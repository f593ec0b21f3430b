/** What the page knows of a library or a pack. */

import type { Weighed } from "../../domain/deliveries/pack/report/report.ts"
import type { Cue } from "../../domain/formats/gltf/cues.ts"
import type { CommandArguments, CommandResult } from "../runtime/library/types.ts"
import type { AnyAssets, Pack } from "../runtime/types.ts"

/** The page shows any pack, so it knows no ids beforehand. */
export type AnyPack = Pack<AnyAssets>

export interface Entry {
  readonly id: string
  readonly name: string
  readonly type: string
  readonly tags?: readonly string[]
}

export interface Query {
  readonly type?: string
  readonly text?: string
}

/** An item, and the way in which it is shown. */
export interface Selection {
  readonly id: string
  readonly tier?: string
  readonly variant?: string
  readonly clip?: string
}

export interface Option {
  readonly value: string
  /** By default the value. */
  readonly label?: string
  /** A size or a length. */
  readonly note?: string
}

/** Choosing another option loads the item again. The empty value stands for no choice. */
export interface Switch {
  readonly field: "tier" | "variant"
  readonly title: string
  readonly options: readonly Option[]
  readonly chosen: string
}

/** A model's clips, a sheet's tags or a sound's variants. Times are in seconds. */
export interface Timeline {
  /** Where a selection keeps the choice. */
  readonly field: "clip" | "variant"
  readonly title: string
  readonly options: readonly Option[]
  readonly chosen: string
  readonly time: number
  readonly duration: number
  readonly playing: boolean
  /** Those of the chosen clip. */
  readonly cues?: readonly Cue[]
  /** Starts one of the options from its beginning. */
  play(value: string): void
  pause(): void
  resume(): void
  seek(time: number): void
}

export type Fact = readonly [name: string, value: string]

/** Other items that have to do with this one. */
export interface Relation {
  readonly title: string
  readonly ids: readonly string[]
}

/** How a picture was last looked at. `across` and `down` are the shares of it at which the stage's middle lay. */
export interface PictureView {
  readonly variant: string | undefined
  readonly width: number
  readonly height: number
  /** Nothing while it is fitted to the stage. */
  readonly zoom: number | undefined
  readonly across: number
  readonly down: number
}

/** One object for as long as one item is open, through saves, switches and failures. Its exhibits hand on their state in it. */
export interface Visit {
  /** The one that is being shown. */
  variant?: string
  picture?: PictureView
  pose?: Pick<Timeline, "chosen" | "time" | "playing">
}

/** An item that has loaded. Nothing of it shows before `present`, so one that is no longer wanted disturbs nothing. */
export interface Exhibit {
  readonly facts: readonly Fact[]
  readonly switches?: readonly Switch[]
  readonly timeline?: Timeline
  readonly relations?: readonly Relation[]
  /** The line that loads it in a game of three.js or Babylon. */
  readonly code?: string
  /** The same for each of the other engines that can load it. */
  readonly codeIn?: Readonly<Partial<Record<"pixi" | "phaser", string>>>
  /** The paths of the pack's files that were read for it. */
  readonly reads?: ReadonlySet<string>
  present(stage: HTMLElement, visit: Visit): void
  dispose(): void
}

/** A pack's tiers, of which the whole page shows one. A library's are chosen for each item. */
export interface Tiers {
  /** The default first. */
  readonly names: readonly string[]
  readonly chosen: string | undefined
  /** Any other name means the default. The collection then reports all ids as changed. */
  choose(name: string | undefined): Promise<void>
}

export interface Weighing {
  readonly signal: AbortSignal
  onProgress(doneFiles: number, allFiles: number): void
  /** If reading takes long: the downloads, which the manifest alone gives. */
  onDraft(draft: Weighed): void
}

export interface Collection {
  readonly noun: "library" | "pack"
  readonly url: string
  list(query?: Query): readonly Entry[]
  /** Throws for an unknown id. */
  entry(id: string): Entry
  /** `signal` aborts when the tile has left the screen. */
  thumbnail(id: string, signal: AbortSignal): Promise<Blob | undefined>
  exhibit(selection: Selection): Promise<Exhibit>
  /** Gets the ids that a build has added, changed or removed. */
  onChange?(listener: (ids: readonly string[]) => void): void
  readonly tiers?: Tiers
  /** A pack's report, for the chosen tier. */
  weigh?(weighing: Weighing): Promise<Weighed>
  /** A library's `lib.*` commands. What they add to the scene shows in `stage`, until `clearScene`. */
  command?(name: string, args: CommandArguments, stage: () => HTMLElement): Promise<CommandResult>
  clearScene?(): void
}
