import type { Span } from "../../../../base/diagnostic/diagnostic.ts"
import {
  determinant,
  fromAxes,
  IDENTITY,
  type Mat4,
  sub,
  vec3At,
  withOrigin,
  ZERO
} from "../../../../base/math/matrix.ts"
import { mirrorPoint } from "../../../cuboid/euler.ts"
import type { Scope } from "../scope.ts"
import type { Statement } from "../syntax/tree.ts"
import { direction, oneOf, optionalChild, type Reader, readFields, reportMissing, vec3 } from "./fields.ts"

export type Handedness = "right" | "left"

export interface Frame {
  readonly matrix: Mat4
  /** Where its origin is written, if it is. */
  readonly originSpan?: Span
}

export const handedness: Reader<Handedness> = oneOf(["right", "left"])

const AXES = ["x", "y", "z"] as const
const FRAME_FIELDS = { x: direction("plain"), y: direction("plain"), z: direction("plain"), origin: vec3("unit") }

/** Seen in a mirror, with its X axis turned round so that it keeps its hand. */
const mirrorFrame = (matrix: Mat4): Mat4 => {
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => mirrorPoint(vec3At(matrix, at)))
  return fromAxes(sub(ZERO, x), y, z, origin)
}

/** The frame in `owner`. Axes that are left out are the identity. `hand` is unknown only after an error. */
export const readFrame = (scope: Scope, owner: Statement, hand: Handedness | undefined): Frame => {
  const frame = readWrittenFrame(scope, owner, hand)
  return owner.original ? { ...frame, matrix: mirrorFrame(frame.matrix) } : frame
}

const readWrittenFrame = (scope: Scope, owner: Statement, hand: Handedness | undefined): Frame => {
  const frame = optionalChild(scope, owner, "frame")
  const hasAxes = frame?.fields.some(({ name }) => AXES.some((axis) => axis === name.text))
  if (!hasAxes && hand === "left") {
    reportMissing(scope, frame ?? owner, "left-handed axes", "The default axes are right-handed, so write a frame.")
  }
  if (!frame) return { matrix: IDENTITY }
  const { values, spans } = readFields(scope, frame, FRAME_FIELDS, hasAxes ? AXES : [])
  const { x, y, z, origin = ZERO } = values
  if (!x || !y || !z) return { matrix: withOrigin(IDENTITY, origin), originSpan: spans.origin }
  const matrix = fromAxes(x, y, z, origin)
  const actual = determinant(matrix) > 0 ? "right" : "left"
  if (determinant(matrix) === 0) {
    scope.reporter.fault("model.frame", frame.name.span, "The axes of a frame must be perpendicular.")
  } else if (hand && hand !== actual) {
    const message = `This frame is ${actual}-handed, but its contract is ${hand}-handed.`
    scope.reporter.fault("model.frame", frame.name.span, message, { hint: "Negate one of its axes." })
  }
  return { matrix, originSpan: spans.origin }
}
