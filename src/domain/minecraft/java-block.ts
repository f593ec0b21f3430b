/** A block model of the Java edition, with its block state and textures. Bones are baked into the elements. */
import { buriedSides } from "../cuboid/buried.ts"
import type { CuboidModel, Face } from "../cuboid/cuboid-model.ts"
import { type Diagnostic, error, type Outcome, outcome } from "../diagnostic/diagnostic.ts"
import { encodePng } from "../image/png-encode.ts"
import { canonicalJson } from "../json/canonical.ts"
import { add, type Mat4, multiply, scale, sub, transformDirection, type Vec3, ZERO } from "../math/matrix.ts"
import { zyxAngles } from "./angles.ts"
import { type Box, boxesOf, cornersOf, inflated } from "./boxes.ts"
import { assetPath } from "./names.ts"
import { boundsOf, tidy, tidyVec } from "./numbers.ts"
import type { MinecraftTarget, ModelFiles, Placement, Turned } from "./target.ts"
import { shownTextures, texturePath } from "./textures.ts"
import { LATEST_FORMAT, MCMETA_NAME, mcmetaOf, metadataFor } from "./versions.ts"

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
  return sub([8, 8, 8], scale(add(...boundsOf(boxes.flatMap(cornersOf))), 0.5))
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
  const origin = tidyVec(box.pivot)
  return turns.length === 1 && Math.abs(angle) <= 45
    ? { origin, axis, angle }
    : { origin, ...Object.fromEntries(turns) }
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

/** The model must draw something. */
export const javaBlockFiles = (model: CuboidModel, target: MinecraftTarget): Outcome<ModelFiles> => {
  const { namespace, modelPath, placement = "centered" } = target
  const authored = allBoxes(model)
  const offset = offsetFor(placement, authored)
  const boxes = authored.map((box) => place(box, offset))
  const id = `${namespace}:block/${modelPath}`

  const textures = new Map(
    [...shownTextures(model.textures, boxes)].map(([index, file], nth) => {
      const key = file.token ? `${file.token}_${nth}` : "base"
      return [index, { key, id: texturePath(id, file), bitmap: file.bitmap }]
    })
  )
  const all = [...textures.values()]
  const faceOf = ({ texture, uv: { x, y, width, height }, rotation }: Face): object => {
    const { key, bitmap } = textures.get(texture) as (typeof all)[number]
    const uv = [x / bitmap.width, y / bitmap.height, (x + width) / bitmap.width, (y + height) / bitmap.height]
    return { uv: uv.map((share) => 16 * share), texture: `#${key}`, rotation: rotation || undefined }
  }
  const { width, height } = all[0].bitmap
  const json = {
    textures: { particle: "#base", ...Object.fromEntries(all.map((texture) => [texture.key, texture.id])) },
    texture_size: width === 16 && height === 16 ? undefined : [width, height],
    elements: boxes.map((box) => ({
      name: box.name,
      from: tidyVec(box.from),
      to: tidyVec(box.to),
      rotation: rotationOf(box),
      faces: Object.fromEntries(box.faces.map(([side, face]) => [side, faceOf(face)]))
    }))
  }

  const files = [
    { path: MCMETA_NAME, bytes: canonicalJson(mcmetaOf(metadataFor(LATEST_FORMAT), model.name)) },
    {
      path: assetPath(`${namespace}:${modelPath}`, "blockstates", ".json"),
      bytes: canonicalJson({ variants: { "": { model: id } } })
    },
    { path: assetPath(id, "models", ".json"), bytes: canonicalJson(json) },
    ...all.map((texture) => ({ path: assetPath(texture.id, "textures", ".png"), bytes: encodePng(texture.bitmap) }))
  ]
  return outcome(
    { files, turned: boxes.flatMap(turnedOf) },
    boxes.filter((box) => !fits(box)).map((box) => outOfBounds(box, placement))
  )
}
