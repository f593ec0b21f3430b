/**
 * Where an object is in its parent, as a glTF node can say it.
 *
 * FBX's pivots and offsets only add to the translation, so they need no nodes of their own. Its other ways to inherit
 * scale can shear, and only then does an object get a second node, above it.
 */
import { cached } from "../../base/collections.ts"
import {
  add,
  dot,
  invertQuat,
  multiplyQuat,
  NO_ROTATION,
  ONE,
  type Quat,
  scale,
  sub,
  type Trs,
  type Vec3,
  vec3At
} from "../../base/math/matrix.ts"
import { medianSize, rotate, times, turnOf } from "./rotation.ts"
import type { SceneObject } from "./scene.ts"
import type { Basis } from "./settings.ts"
import { rotationSignal, type Signal, signal, vectorSignal } from "./signals.ts"
import type { Take } from "./takes.ts"

/** In the file's axes and unit. A point is scaled, turned, divided by `undone`, and then moved. */
export interface Placing extends Trs {
  /** The parent's scale, where the object does not inherit it along the parent's axes. */
  readonly undone: Vec3
}

/** Stands for a scale of zero that a child must undo. */
const TINY = 1e-6

const nonZero = (size: Vec3): Vec3 => vec3At(size.map((part) => (Math.abs(part) < TINY ? TINY : part)))

/** The ancestor whose scale an object takes on along its own axes. */
const scaleSourceOf = ({ inheritance, parent }: SceneObject): SceneObject | undefined =>
  inheritance === "own axes" ? parent : inheritance === "none" && parent ? scaleSourceOf(parent) : undefined

/** Each object's placing during a take, or without one at rest. */
export const motionIn = (take?: Take): ((object: SceneObject) => Signal<Placing>) => {
  const layersOf: Take["layersOf"] = take?.layersOf ?? (() => [])
  const ownScaleOf = ({ id, transform }: SceneObject) => vectorSignal(layersOf(id, "S"), transform.scale, true)
  const unscaled = signal([], () => ONE)
  const scales = new Map<SceneObject, Signal<Vec3>>()
  const wholeScaleOf = (object: SceneObject | undefined): Signal<Vec3> => {
    if (!object) return unscaled
    return cached(scales, object, () => {
      const [own, inherited] = [ownScaleOf(object), wholeScaleOf(scaleSourceOf(object))]
      const isUndone = object.children.some(({ inheritance }) => inheritance !== "parent's axes")
      return signal([...own.curves, ...inherited.curves], (seconds) => {
        const size = times(own.at(seconds), inherited.at(seconds))
        return isUndone ? nonZero(size) : size
      })
    })
  }

  return (object) => {
    const { id, transform, inheritance, parent } = object
    const { rotationOffset, rotationPivot, scalingOffset, scalingPivot } = transform
    const moved = vectorSignal(layersOf(id, "T"), transform.translation)
    const keyed = rotationSignal(layersOf(id, "R"), transform.rotation, transform.rotationOrder)
    const [own, whole] = [ownScaleOf(object), wholeScaleOf(object)]
    const undone = wholeScaleOf(inheritance === "parent's axes" ? undefined : parent)
    const turn = turnOf(transform)
    const [outer, inner] = [add(rotationOffset, rotationPivot), sub(add(scalingOffset, scalingPivot), rotationPivot)]
    return signal([...moved.curves, ...keyed.curves, ...whole.curves, ...undone.curves], (seconds) => {
      const rotation = turn(keyed.at(seconds))
      const arm = rotate(rotation, sub(inner, times(own.at(seconds), scalingPivot)))
      const translation = add(add(moved.at(seconds), outer), arm)
      return { translation, rotation, scale: whole.at(seconds), undone: undone.at(seconds) }
    })
  }
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1]
]

const isUniform = ([x, y, z]: Vec3): boolean => x === y && y === z

const reciprocal = ([x, y, z]: Vec3): Vec3 => [1 / x, 1 / y, 1 / z]

/** A scale along the outer axes as the rows of a matrix in the axes that `rotation` turns. Its diagonal is a scale. */
const seenFrom = (rotation: Quat, size: Vec3): Vec3[] => {
  const axes = AXES.map((axis) => rotate(rotation, axis))
  return axes.map((row) => vec3At(axes.map((column) => dot(row, times(size, column)))))
}

const diagonalOf = (rows: readonly Vec3[]): Vec3 => [rows[0][0], rows[1][1], rows[2][2]]

/** Baked takes have scales such as 0.99998, which are worth no node. */
const SHEAR_TOLERANCE = 1e-3

export const shears = ({ rotation, undone }: Placing): boolean => {
  if (isUniform(undone)) return false
  const rows = seenFrom(rotation, reciprocal(undone))
  const least = Math.min(...diagonalOf(rows).map(Math.abs))
  return [rows[0][1], rows[0][2], rows[1][2]].some((part) => Math.abs(part) > SHEAR_TOLERANCE * least)
}

/** A basis only turns by quarters, so a scale stays one. */
const rebased = ({ translation, rotation, scale: size }: Trs, outer: Basis, own: Basis): Trs => ({
  translation: scale(rotate(outer.turn, translation), outer.factor),
  rotation: multiplyQuat(multiplyQuat(outer.turn, rotation), invertQuat(own.turn)),
  scale: scale(own.turn[3] === 1 ? size : diagonalOf(seenFrom(invertQuat(own.turn), size)), outer.factor / own.factor)
})

/** The transform of the object's own node. `isCarried` says that it has a second one, from `carrierOf`. */
export const nodeOf = ({ outerBasis, basis }: SceneObject, placing: Placing, isCarried: boolean): Trs => {
  const { translation, rotation, scale: size, undone } = placing
  const undoing = isCarried
    ? scale(ONE, 1 / medianSize(undone))
    : isUniform(undone)
      ? reciprocal(undone)
      : diagonalOf(seenFrom(rotation, reciprocal(undone)))
  return rebased({ translation, rotation, scale: times(size, undoing) }, outerBasis, basis)
}

/**
 * Undoes the uneven part of the parent's scale, about the object's origin. It moves nothing else, so the object's own
 * keys still fit a body that lacks this node.
 */
export const carrierOf = ({ outerBasis }: SceneObject, { translation, undone }: Placing): Trs => {
  const size = scale(reciprocal(undone), medianSize(undone))
  const own = { translation: sub(translation, times(size, translation)), rotation: NO_ROTATION, scale: size }
  return rebased(own, outerBasis, outerBasis)
}
