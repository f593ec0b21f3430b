/** The studio that the user looks into and orbits. There is one, made when the first 3D item opens. */

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { Scene } from "@babylonjs/core/scene.js"
import type { Facing } from "../../../domain/deliveries/library/items.ts"
import type { Visit } from "../collection.ts"
import { element, fill, iconButton } from "../page/dom.ts"
import { showNumber } from "../text.ts"
import { type Bounds, boundsOf } from "./bounds.ts"
import { createFloor } from "./floor.ts"
import { createSplit } from "./split.ts"
import { createStudio, frame } from "./studio.ts"

export interface Subject {
  readonly meshes: readonly Mesh[]
  /** Shown in the left half, with `meshes` in the right. */
  readonly left?: { readonly meshes: readonly Mesh[]; readonly labels: readonly string[] }
  readonly facing?: Facing
  /** By default those of the meshes. */
  readonly bounds?: Bounds
  /** Whether it stands on a floor. */
  readonly onFloor?: boolean
  readonly isMoving?: () => boolean
}

/** A still scene is drawn only this long after a touch, which lets the camera coast to rest. */
const AWAKE_MS = 1000
const TURN = 0.15
const HELP = "3D view. Arrow keys orbit, plus and minus zoom, F frames the item."

/** Whether a camera that was set for one still shows the other. After a change of units it would show nothing. */
const areAlike = (first: Bounds, second: Bounds): boolean => {
  const [a, b] = [first.focus ?? first, second.focus ?? second]
  const spans = [a, b].map(({ min, max }) => Vector3.Distance(min, max))
  const shift = Vector3.Distance(Vector3.Center(a.min, a.max), Vector3.Center(b.min, b.max))
  return Math.max(...spans) <= 3 * Math.min(...spans) && shift <= Math.max(...spans) / 2
}

class Stage {
  readonly #studio = createStudio()
  readonly #floor = createFloor(this.#studio)
  readonly #split = createSplit(this.#studio)
  readonly #labels = element("div", { class: "halves" })
  readonly #caption = element("span", { class: "caption" })
  readonly #tools = element(
    "div",
    { class: "tools" },
    iconButton("frame", "Frame the item (F)", () => this.#frame())
  )
  #subject: (Subject & { readonly bounds: Bounds }) | undefined
  #visit: Visit | undefined
  /** What the camera was last set for, and where that put it. */
  #framed: { readonly bounds: Bounds; readonly camera: string } | undefined
  #awakeUntil = 0
  /** No complete frame has been drawn since the last change. */
  #isStale = false

  constructor() {
    const { canvas, camera, engine, scene } = this.#studio
    Object.assign(canvas, { className: "scene", role: "application", ariaLabel: HELP })
    camera.inputs.removeByType("ArcRotateCameraKeyboardMoveInput")
    camera.attachControl(false)
    Object.assign(camera, { wheelDeltaPercentage: 0.02, useNaturalPinchZoom: true, inertia: 0.8 })
    canvas.addEventListener("keydown", (event) => this.#press(event))
    for (const type of ["pointerdown", "pointermove", "wheel"]) {
      canvas.addEventListener(type, () => this.wake(), { passive: true })
    }
    new ResizeObserver(() => {
      this.#fit()
      // A phone that is turned would cut the item off. A view that the user has chosen stays.
      if (canvas.clientWidth > 0 && this.#framed?.camera === this.#placeOfCamera()) this.#frame()
    }).observe(canvas)
    engine.runRenderLoop(() => {
      const isAwake = this.#isStale || performance.now() < this.#awakeUntil || this.#subject?.isMoving?.()
      if (!canvas.isConnected || !isAwake) return
      // Asked first, since a shader that finishes during this frame may be missing from it.
      this.#isStale &&= !scene.isReady()
      scene.render()
    })
  }

  get scene(): Scene {
    return this.#studio.scene
  }

  wake(): void {
    this.#isStale = true
    this.#awakeUntil = performance.now() + AWAKE_MS
  }

  /** The camera stays only if it was set during this same visit, for something of about this size. */
  present(place: HTMLElement, subject: Subject, visit: Visit = {}): void {
    const { canvas } = this.#studio
    if (canvas.parentElement !== place) fill(place, canvas, this.#labels, this.#caption, this.#tools)
    const bounds = subject.bounds ?? boundsOf(subject.meshes)
    const { left } = subject
    const changesShape = (left !== undefined) !== this.#labels.hasChildNodes()
    if (left) this.#split.open(left.meshes, subject.meshes)
    else this.#split.close()
    fill(this.#labels, ...(left?.labels ?? []).map((label) => element("span", {}, label)))
    this.#subject = { ...subject, bounds }
    this.#floor.remove()
    // A level on a wide ground has its own floor, with which ours would flicker.
    const needsFloor = subject.onFloor && !bounds.focus
    fill(
      this.#caption,
      needsFloor && `Grid: ${showNumber(this.#floor.lay(bounds, [...subject.meshes, ...(left?.meshes ?? [])]))} m`
    )
    const keepsCamera = visit === this.#visit && !changesShape && this.#framed && areAlike(this.#framed.bounds, bounds)
    this.#visit = visit
    this.#fit()
    if (!keepsCamera) this.#frame()
  }

  /** Lets go of these meshes, if they are still the ones on show. */
  release(meshes: readonly Mesh[]): void {
    if (this.#subject?.meshes !== meshes) return
    this.#subject = undefined
    this.#floor.remove()
  }

  #fit(): void {
    const { canvas, engine } = this.#studio
    if (!canvas.isConnected) return
    engine.setHardwareScalingLevel(1 / Math.min(devicePixelRatio, 2))
    this.wake()
  }

  #placeOfCamera(): string {
    const { alpha, beta, radius, target } = this.#studio.camera
    return String([alpha, beta, radius, target])
  }

  #frame(): void {
    if (!this.#subject) return
    const { bounds, facing = "+z", onFloor } = this.#subject
    frame(this.#studio, bounds, facing, onFloor ? 1.2 : 1.12)
    this.#framed = { bounds, camera: this.#placeOfCamera() }
    this.wake()
  }

  #press(event: KeyboardEvent): void {
    const { camera } = this.#studio
    const act = {
      ArrowLeft: () => (camera.alpha += TURN),
      ArrowRight: () => (camera.alpha -= TURN),
      ArrowUp: () => (camera.beta -= TURN),
      ArrowDown: () => (camera.beta += TURN),
      "+": () => (camera.radius /= 1.2),
      "=": () => (camera.radius /= 1.2),
      "-": () => (camera.radius *= 1.2),
      f: () => this.#frame()
    }[event.key === "F" ? "f" : event.key]
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    act()
    this.wake()
  }
}

let stage: Stage | undefined

/** Throws where there is no WebGL. */
export const theStage = (): Stage => {
  stage ??= new Stage()
  return stage
}
