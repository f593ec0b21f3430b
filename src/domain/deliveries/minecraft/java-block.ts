/** A block model of the Java edition, with its block state and textures. Bones are baked into the elements. */

import { type Diagnostic, error, type Outcome, outcome } from "../../base/diagnostic/diagnostic.ts"
import { canonicalJson } from "../../base/json/canonical.ts"
import { boundsAround } from "../../base/math/bounds.ts"
import { add, type Mat4, multiply, scale, sub, transformDirection, type Vec3, ZERO } from "../../base/math/matrix.ts"
import { clamp } from "../../base/math/portable.ts"
import { buriedSides } from "../../formats/cuboid/buried.ts"
import type { CuboidModel, Face } from "../../formats/cuboid/cuboid-model.ts"
import { zyxAngles } from "../../formats/cuboid/zyx.ts"
import { encodePng } from "../../formats/image/png-encode.ts"
import { type Box, boxesOf, cornersOf, inflated } from "./boxes.ts"
import { assetPath } from "./names.ts"
import { isZero, tidy, tidyVec } from "./numbers.ts"
import type { MinecraftTarget, ModelFiles, Placement, Turned } from "./target.ts"
import { shownTextures, stripOf, type TextureFile, texturePath } from "./textures.ts"
import { LONE_BLOCK_FORMAT, MCMETA_NAME, mcmetaOf, metadataFor } from "./versions.ts"

const AXES = ["x", "y", "z"] as const
const [LEAST, MOST] = [-16, 32]

const allBoxes = (model: CuboidModel): Box[] => {
  const buried = buriedSides(model)
  const worlds: Mat4[] = []
  const drawn = model.bones.map((bone, index) => {
    worlds[index] = bone.parent === undefined ? bone.rest : multiply(worlds[bone.parent], bone.rest)
    return boxesOf(bone, worlds[index], buried)
  })
  return [...drawn.flatMap(({ cubes }) => cubes), ...drawn.flatMap(({ planes }) => planes)].map(inflated)
}

const offsetFor = (placement: Placement, boxes: readonly Box[]): Vec3 => {
  if (placement !== "centered") return placement === "floor" ? [8, 0, 8] : ZERO
  const { min, max } = boundsAround(boxes.flatMap(cornersOf))
  return sub([8, 8, 8], scale(add(min, max), 0.5))
}

const fits = ({ from, to }: Box): boolean => [...from, ...to].every((part) => tidy(part) >= LEAST && tidy(part) <= MOST)

const moved = (box: Box, offset: Vec3, pivot: Vec3): Box => ({
  ...box,
  from: add(box.from, offset),
  to: add(box.to, offset),
  pivot
})

/** The game's limits are on the box before it turns, so one that swings in from afar is turned about its centre. */
const place = (authored: Box, offset: Vec3): Box => {
  const box = moved(authored, offset, add(authored.pivot, offset))
  if (fits(box)) return box
  const centre = scale(add(box.from, box.to), 0.5)
  const landed = add(box.pivot, transformDirection(box.turn, sub(centre, box.pivot)))
  return moved(box, sub(landed, centre), landed)
}

const turnsOf = ({ turn }: Box): (readonly [axis: string, angle: number])[] =>
  tidyVec(zyxAngles(turn)).flatMap((angle, k) => (angle === 0 ? [] : [[AXES[k], angle] as const]))

const rotationOf = (box: Box): object | undefined => {
  const turns = turnsOf(box)
  if (turns.length === 0) return undefined
  const [[axis, angle]] = turns
  const isMild = turns.length === 1 && Math.abs(angle) <= 45
  return { origin: tidyVec(box.pivot), ...(isMild ? { axis, angle } : Object.fromEntries(turns)) }
}

const turnedOf = (box: Box): Turned[] => {
  const turns = turnsOf(box)
  if (turns.length === 0) return []
  return [{ name: box.name, span: box.span, angle: turns.length === 1 ? turns[0][1] : undefined }]
}

const outOfBounds = ({ name, span, from, to }: Box, placement: Placement): Diagnostic => {
  const [least, most] = [from, to].map((corner) => `(${tidyVec(corner).join(", ")})`)
  const message = `"${name}" would reach from ${least} to ${most}, and a block model must lie within ${LEAST} to ${MOST}.`
  const remedy = placement === "centered" ? "Keep the model within 48u on each axis" : "Move it, or centre the model"
  return error("production.block_bounds", message, { ...span, hint: `${remedy}, or export it as an entity.` })
}

const textureFiles = (id: string, { bitmap, animation }: TextureFile): ModelFiles["files"] => {
  const path = assetPath(id, "textures", ".png")
  if (!animation) return [{ path, bytes: encodePng(bitmap) }]
  const { strip, mcmeta } = stripOf(animation)
  return [
    { path, bytes: encodePng(strip) },
    { path: `${path}.mcmeta`, bytes: canonicalJson(mcmeta) }
  ]
}

/** The model must draw something, with each face's UVs inside its texture. */
export const javaBlockFiles = (model: CuboidModel, target: MinecraftTarget): Outcome<ModelFiles> => {
  const { namespace, modelPath, placement = model.javaBlock ? "authored" : "centered" } = target
  const authored = allBoxes(model)
  const offset = offsetFor(placement, authored)
  const boxes = authored.map((box) => place(box, offset))
  const id = `${namespace}:block/${modelPath}`

  const textures = new Map(
    [...shownTextures(model.textures, boxes)].map(([index, file], nth) => {
      const key = file.token ? `${file.token}_${nth}` : "base"
      return [index, { ...file, key, id: texturePath(id, file) }]
    })
  )
  const all = [...textures.values()]
  const faceOf = ({ texture, uv: { x, y, width, height }, rotation, tint, cullface }: Face): object => {
    const { key, bitmap } = textures.get(texture) as (typeof all)[number]
    const uv = [x / bitmap.width, y / bitmap.height, (x + width) / bitmap.width, (y + height) / bitmap.height]
    return {
      // Rounding may leave an edge a hair outside, which the game would not forgive.
      uv: uv.map((share) => 16 * clamp(share, 0, 1)),
      texture: `#${key}`,
      rotation: rotation || undefined,
      tintindex: tint,
      // A face that was moved no longer touches the block that would hide it.
      cullface: isZero(offset) ? cullface : undefined
    }
  }
  const { width, height } = all[0].bitmap
  const { parent, display, ambientOcclusion, litFromFront } = model.javaBlock ?? {}
  const json = {
    parent,
    display,
    ambientocclusion: ambientOcclusion === false ? false : undefined,
    gui_light: litFromFront ? "front" : undefined,
    textures: { particle: "#base", ...Object.fromEntries(all.map((texture) => [texture.key, texture.id])) },
    texture_size: width === 16 && height === 16 ? undefined : [width, height],
    elements: boxes.map((box) => ({
      name: box.name,
      from: tidyVec(box.from),
      to: tidyVec(box.to),
      rotation: rotationOf(box),
      // 26.3 reads the second key in place of the first, and each release ignores the one that it does not know.
      ...(box.unshaded && { shade: false, shade_direction_override: "up" }),
      light_emission: box.lightEmission,
      faces: Object.fromEntries(box.faces.map(([side, face]) => [side, faceOf(face)]))
    }))
  }

  const blockState = { variants: { "": { model: id } } }
  const files = [
    { path: MCMETA_NAME, bytes: canonicalJson(mcmetaOf(metadataFor(LONE_BLOCK_FORMAT), model.name)) },
    { path: assetPath(`${namespace}:${modelPath}`, "blockstates", ".json"), bytes: canonicalJson(blockState) },
    { path: assetPath(id, "models", ".json"), bytes: canonicalJson(json) },
    ...all.flatMap((texture) => textureFiles(texture.id, texture))
  ]
  const faults = boxes.filter((box) => !fits(box)).map((box) => outOfBounds(box, placement))
  return outcome({ files, turned: boxes.flatMap(turnedOf) }, faults)
}
