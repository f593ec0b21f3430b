/**
 * A model's bones as Bedrock and GeckoLib have them, still in our axes. There, a pivot is given in the model's space
 * with no rotation applied, and nothing is reflected. A reflected bone is therefore flipped back in X, with all that
 * it holds flipped to match.
 */

import { add, determinant, multiply, transformPoint, type Vec3, vec3At, ZERO } from "../../base/math/matrix.ts"
import { buriedSides } from "../../formats/cuboid/buried.ts"
import type { CuboidModel } from "../../formats/cuboid/cuboid-model.ts"
import { eulerMatrix } from "../../formats/cuboid/euler.ts"
import type { MolangClip } from "../../formats/cuboid/molang-clip.ts"
import { zyxAngles } from "../../formats/cuboid/zyx.ts"
import { type Box, boxesOf, flip, translation } from "./boxes.ts"
import { distinctNames } from "./names.ts"
import { tidyVec } from "./numbers.ts"

export interface RigBone {
  readonly name: string
  readonly parent?: number
  readonly pivot: Vec3
  /** Rz·Ry·Rx. */
  readonly angles: Vec3
  readonly flipped: boolean
  readonly boxes: readonly Box[]
  readonly locators: readonly { readonly name: string; readonly offset: Vec3; readonly angles: Vec3 }[]
}

const plainName = (name: string): string => name.replace(/[^A-Za-z0-9_.-]+/g, "_") || "_"

/** In the order of the model's bones. */
export const rigOf = (model: CuboidModel): RigBone[] => {
  const buried = buriedSides(model)
  const [boneName, locatorName] = [distinctNames(), distinctNames()]
  const rig: RigBone[] = []
  const keyedAngles = new Map<number, Vec3>()
  for (const { bone, molang } of model.clips.flatMap(({ tracks }: MolangClip) => tracks)) {
    if (molang?.restAngles) keyedAngles.set(bone, molang.restAngles)
  }
  for (const [index, bone] of model.bones.entries()) {
    const above = bone.parent === undefined ? undefined : rig[bone.parent]
    const inParent = multiply(flip(above?.flipped), bone.rest)
    const flipped = determinant(inParent) < 0
    const pivot = add(above?.pivot ?? ZERO, vec3At(inParent, 12))
    const frame = multiply(translation(pivot), flip(flipped))
    const { cubes, planes } = boxesOf(bone, frame, buried)
    rig.push({
      name: boneName(plainName(bone.name)),
      parent: bone.parent,
      pivot,
      angles: tidyVec(keyedAngles.get(index) ?? zyxAngles(multiply(inParent, flip(flipped)))),
      flipped,
      boxes: [...cubes, ...planes],
      locators: bone.locators.map(({ name, position, rotation }) => ({
        name: locatorName(plainName(name)),
        offset: transformPoint(frame, position),
        angles: zyxAngles(multiply(multiply(frame, eulerMatrix(rotation)), flip(flipped)))
      }))
    })
  }
  return rig
}
