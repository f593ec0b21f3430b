/** A bone that rotates in global space takes no turn from the bones above it. A track holds only local turns. */
import { add, IDENTITY, invert, type Mat4, multiply, sub, ZERO } from "../../base/math/matrix.ts"
import { zyxAngles } from "../cuboid/zyx.ts"
import { type Value, valueOfCurve } from "./curves.ts"
import type { Joint } from "./outliner.ts"
import { type Curve, stepsOf, turnsByJoint } from "./tracks.ts"
import { editorMatrix } from "./turns.ts"

/** What posing one bone costs, in the steps of an expression. */
const STEPS_PER_BONE = 100

const NO_HANDLE = { seconds: ZERO, value: ZERO }

/** Gives each of the `globals` a rotation curve that undoes the turns above it. */
export const withGlobalTurns = (curves: readonly Curve[], globals: ReadonlySet<Joint>, loops: boolean): Curve[] => {
  const turns = turnsByJoint(curves)
  const ownTurn = (joint: Joint, seconds: number): Mat4 => {
    const knots = turns.get(joint)?.knots
    return editorMatrix(add(joint.angles, knots ? valueOfCurve(knots, loops, seconds) : ZERO), ZERO)
  }
  const worldTurn = (joint: Joint | undefined, seconds: number): Mat4 => {
    if (!joint) return IDENTITY
    const own = ownTurn(joint, seconds)
    return globals.has(joint) ? own : multiply(worldTurn(joint.parent, seconds), own)
  }
  const ownCosts = new Map([...turns].map(([joint, { knots }]) => [joint, stepsOf(knots)]))
  const costOf = (joint: Joint | undefined): number =>
    joint ? costOf(joint.parent) + STEPS_PER_BONE + (ownCosts.get(joint) ?? 0) : 0
  const undoing = [...globals].filter(({ parent }) => parent)
  const made = undoing.map((joint): Curve => {
    const value: Value = (seconds) => {
      const local = multiply(invert(worldTurn(joint.parent, seconds)) ?? IDENTITY, ownTurn(joint, seconds))
      return sub(zyxAngles(local, joint.angles), joint.angles)
    }
    const knot = { seconds: 0, interpolation: "linear", pre: value, post: value, moves: true, cost: costOf(joint) }
    return { joint, channel: "rotation", knots: [{ ...knot, left: NO_HANDLE, right: NO_HANDLE }] }
  })
  const isReplaced = ({ joint, channel }: Curve): boolean =>
    channel === "rotation" && globals.has(joint) && joint.parent !== undefined
  return [...curves.filter((curve) => !isReplaced(curve)), ...made]
}
