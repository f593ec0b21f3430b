/** The box outside which Bedrock stops drawing an entity. */

import { boundsAround } from "../../base/math/bounds.ts"
import { add, compose, IDENTITY, type Mat4, multiply, ONE, sub, transformPoint, ZERO } from "../../base/math/matrix.ts"
import { CHANNELS, UNITS_PER_METRE } from "../../formats/cuboid/cuboid-model.ts"
import { zyxQuat } from "../../formats/cuboid/zyx.ts"
import { cornersBetween, cornersOf, translation } from "./boxes.ts"
import { type Curve, valueAt } from "./curves.ts"
import { tidy } from "./numbers.ts"
import type { RigBone } from "./rig.ts"

const POSES_PER_CLIP = 32

const posed = (rig: readonly RigBone[], curves: readonly Curve[], tick: number): Mat4[] => {
  const values = new Map(curves.map((curve) => [`${curve.bone} ${curve.channel}`, valueAt(curve, tick)]))
  const worlds: Mat4[] = []
  for (const [index, { parent, pivot, angles }] of rig.entries()) {
    const [turn = ZERO, scale = ONE, offset = ZERO] = CHANNELS.map((name) => values.get(`${index} ${name}`))
    const local = compose({ translation: add(pivot, offset), rotation: zyxQuat(add(angles, turn)), scale })
    const above = parent === undefined ? IDENTITY : worlds[parent]
    worlds.push(multiply(multiply(above, local), translation(sub(ZERO, pivot))))
  }
  return worlds
}

/** In whole blocks. It holds the model at rest and through each clip, whichever way the entity faces. */
export const visibleBounds = (rig: readonly RigBone[], clips: readonly (readonly Curve[])[]): object => {
  const hulls = rig.map(({ boxes }) => (boxes.length > 0 ? cornersBetween(boundsAround(boxes.flatMap(cornersOf))) : []))
  let [radius, bottom, top] = [0, Infinity, -Infinity]
  const include = (worlds: readonly Mat4[]): void => {
    for (const [x, y, z] of hulls.flatMap((hull, bone) => hull.map((point) => transformPoint(worlds[bone], point)))) {
      radius = Math.max(radius, Math.sqrt(x * x + z * z))
      bottom = Math.min(bottom, y)
      top = Math.max(top, y)
    }
  }
  include(posed(rig, [], 0))
  for (const curves of clips) {
    const end = curves.reduce((last, { points }) => Math.max(last, points[points.length - 1].tick), 0)
    for (let pose = 0; pose <= POSES_PER_CLIP; pose++) include(posed(rig, curves, (end * pose) / POSES_PER_CLIP))
  }
  const blocks = (units: number): number => tidy(units / UNITS_PER_METRE)
  const floor = Math.floor(blocks(bottom))
  const height = Math.max(1, Math.ceil(blocks(top)) - floor)
  return {
    visible_bounds_width: Math.max(1, Math.ceil(blocks(2 * radius))),
    visible_bounds_height: height,
    visible_bounds_offset: [0, floor + height / 2, 0]
  }
}
