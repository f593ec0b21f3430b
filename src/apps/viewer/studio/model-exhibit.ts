/** A model on the stage with its clips, whether it came from a pack or from a library. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { Facing } from "../../../domain/deliveries/library/items.ts"
import type { Model } from "../../../entries/babylon.ts"
import type { Exhibit, Fact, Timeline } from "../collection.ts"
import { prefersStill } from "../page/dom.ts"
import { showNumber, showSeconds } from "../text.ts"
import { type Bounds, boundsOf } from "./bounds.ts"
import { figuresOf } from "./figures.ts"
import { theStage } from "./stage.ts"

/** Another form of the model, which plays along in the left half of the stage. The exhibit frees it. */
export interface Beside {
  readonly model: Model
  readonly labels: readonly [left: string, right: string]
}

interface ExhibitOptions {
  readonly beside?: Beside
  readonly facing?: Facing
  /** The clip to start with, if the model has it. */
  readonly clip?: string
  /** By default all that the model has. */
  readonly clips?: readonly string[]
  /** By default the model's own. */
  readonly meshes?: readonly Mesh[]
  /** `false` leaves out the studio's floor. */
  readonly onFloor?: boolean
  /** Frees the model when the exhibit ends. By default the model's own `dispose`. */
  readonly dispose?: () => void
}

export const restingClip = (names: readonly string[]): string | undefined =>
  names.find((name) => /^idle$/i.test(name)) ?? names.find((name) => /idle/i.test(name))

const timelineOf = (models: readonly Model[], clips: Model["clips"], first: string): Timeline => {
  const [model] = models
  const forEach = (act: (each: Model) => void): void => {
    for (const each of models) act(each)
  }
  const stage = theStage()
  let chosen = first
  const play = (name: string): void => {
    chosen = name
    forEach((each) => each.play(name, { loop: true, time: 0 }))
    forEach((each) => each.resume())
  }
  play(first)
  if (prefersStill()) forEach((each) => each.pause())
  return {
    field: "clip",
    title: "Clips",
    options: clips.map(({ name, durationSeconds }) => ({ value: name, note: showSeconds(durationSeconds) })),
    get chosen() {
      return chosen
    },
    get time() {
      return model.time
    },
    get duration() {
      return clips.find(({ name }) => name === chosen)?.durationSeconds ?? 0
    },
    get playing() {
      return !model.paused
    },
    get cues() {
      return clips.find(({ name }) => name === chosen)?.cues
    },
    play,
    pause: () => forEach((each) => each.pause()),
    resume: () => forEach((each) => each.resume()),
    seek(time) {
      // A loop's very end is its start visit.
      forEach((each) => each.seek(Math.max(0, Math.min(time, this.duration - 1e-4))))
      stage.wake()
    }
  }
}

const factsOf = (model: Model, meshes: readonly Mesh[], { min, max }: Bounds): Fact[] => [
  ["Size", `${max.subtract(min).asArray().map(showNumber).join(" × ")} m`],
  ...figuresOf(meshes),
  ...(model.locators.length > 0 ? [["Locators", model.locators.join(", ")] as const] : [])
]

/** Hides the model until it is presented. */
export const modelExhibit = (
  model: Model,
  {
    facing,
    clip,
    beside,
    clips: only,
    meshes = model.meshes(),
    onFloor = true,
    dispose = model.dispose
  }: ExhibitOptions
): Exhibit => {
  const stage = theStage()
  const clips = model.clips.filter(({ name }) => !only || only.includes(name))
  const names = clips.map(({ name }) => name)
  const first = names.find((name) => name === clip) ?? restingClip(names) ?? names[0]
  // At rest, so that the figures and the floor do not depend on the clip.
  const bounds = boundsOf(meshes)
  const models = beside ? [model, beside.model] : [model]
  const timeline = first === undefined ? undefined : timelineOf(models, clips, first)
  const facts = model.meshes().length > 0 ? factsOf(model, meshes, bounds) : []
  model.root.setEnabled(false)
  return {
    facts,
    timeline,
    present: (place, visit) => {
      for (const { root } of models) root.setEnabled(true)
      const left = beside && { meshes: beside.model.meshes(), labels: beside.labels }
      stage.present(place, { meshes, left, bounds, facing, onFloor, isMoving: () => timeline?.playing ?? false }, visit)
    },
    dispose: () => {
      stage.release(meshes)
      beside?.model.dispose()
      dispose()
    }
  }
}
