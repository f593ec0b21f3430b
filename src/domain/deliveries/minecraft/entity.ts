/** The geometry, animations and textures of a Bedrock or GeckoLib entity. Their X axis runs the other way from ours. */

import { cached } from "../../base/collections.ts"
import { type Diagnostic, type Outcome, outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { canonicalJson } from "../../base/json/canonical.ts"
import { sub, type Vec3 } from "../../base/math/matrix.ts"
import { encodeUtf8 } from "../../base/text/encoding.ts"
import { compareText } from "../../base/text/order.ts"
import type { Channel, Clip, CuboidModel, Face, Side, Texture } from "../../formats/cuboid/cuboid-model.ts"
import type { MolangClip } from "../../formats/cuboid/molang-clip.ts"
import { zyxAngles } from "../../formats/cuboid/zyx.ts"
import { createBitmap } from "../../formats/image/bitmap.ts"
import { encodePng } from "../../formats/image/png-encode.ts"
import type { Box } from "./boxes.ts"
import { type Curve, curvesOf, TICKS_PER_SECOND, timeOf } from "./curves.ts"
import { molangChannelOf, settingsFor } from "./molang-channels.ts"
import { tokenOf } from "./names.ts"
import { isZero, tidy, tidyVec } from "./numbers.ts"
import { type RigBone, rigOf } from "./rig.ts"
import type { MinecraftTarget, ModelFiles } from "./target.ts"
import { type Skin, separateSkin, sheetSkin, shownTextures, texturePath } from "./textures.ts"
import { visibleBounds } from "./visible-bounds.ts"

const WRITTEN: Record<Channel, (value: Vec3) => Vec3> = {
  position: ([x, y, z]) => tidyVec([-x, y, z]),
  rotation: ([x, y, z]) => tidyVec([-x, -y, z]),
  scale: tidyVec
}

const rotationOf = (angles: Vec3): Vec3 | undefined => (isZero(angles) ? undefined : WRITTEN.rotation(angles))

/** `up` and `down` start at the opposite corner, so half a turn is one more swap of corners. */
const faceOf = (side: Side, face: Face, skin: Skin): object => {
  const { x, y, width, height, token } = skin.place(face)
  const reversed = (side === "up" || side === "down") !== (face.rotation === 180)
  return {
    uv: (reversed ? [x + width, y + height] : [x, y]).map(tidy),
    uv_size: [width, height].map((length) => tidy(reversed ? -length : length)),
    uv_rotation: face.rotation % 180 === 0 ? undefined : face.rotation,
    material_instance: token
  }
}

/** UVs are given face by face, because the game's box layout is not ours: it has east and west the other way round. */
const cubeOf = ({ from, to, inflate, pivot, turn, mirror, faces }: Box, skin: Skin): object => {
  const rotation = rotationOf(zyxAngles(turn))
  return {
    origin: WRITTEN.position([to[0], from[1], from[2]]),
    size: tidyVec(sub(to, from)),
    pivot: rotation && WRITTEN.position(pivot),
    rotation,
    inflate: inflate || undefined,
    mirror: mirror || undefined,
    uv: Object.fromEntries(faces.map(([side, face]) => [side, faceOf(side, face, skin)]))
  }
}

const boneOf = ({ name, parent, pivot, angles, boxes, locators }: RigBone, rig: readonly RigBone[], skin: Skin) => {
  const places = locators.map((locator) => {
    const [offset, rotation] = [WRITTEN.position(locator.offset), rotationOf(locator.angles)]
    return [locator.name, rotation ? { offset, rotation } : offset]
  })
  return {
    name,
    parent: parent === undefined ? undefined : rig[parent].name,
    pivot: WRITTEN.position(pivot),
    rotation: rotationOf(angles),
    cubes: boxes.length > 0 ? boxes.map((box) => cubeOf(box, skin)) : undefined,
    locators: places.length > 0 ? Object.fromEntries(places) : undefined
  }
}

/** Some GeckoLib 5 loaders take the first number of a bare vector for all three axes. They read a lone key whole. */
const constantOf = (value: Vec3, isBedrock: boolean): object =>
  isBedrock || value.every((part) => part === value[0]) ? value : { [timeOf(0)]: value }

const channelOf = ({ channel, points }: Curve, isBedrock: boolean): object => {
  const values = points.map(({ value }) => WRITTEN[channel](value))
  if (values.every((value) => isZero(sub(value, values[0])))) return constantOf(values[0], isBedrock)
  const keys: [string, object][] = []
  for (let first = 0, last = 0; first < points.length; first = ++last) {
    const { tick } = points[first]
    while (points[last + 1]?.tick === tick) last++
    const [pre, post] = [values[first], values[last]]
    if (last === first || first === 0) keys.push([timeOf(tick), post])
    else if (isBedrock) keys.push([timeOf(tick), { pre, post }])
    else {
      // Older GeckoLib loaders ignore `pre` beside `vector`, and would glide to it from the key before.
      if (tick - points[first - 1].tick > 1) keys.push([timeOf(tick - 1), pre])
      keys.push([timeOf(tick), { vector: post, pre, post }])
    }
  }
  return Object.fromEntries(keys)
}

/** GeckoLib hands a timeline's text to the mod. Bedrock would run it as Molang, so there a cue is a sound effect. */
const cuesOf = ({ cues = [] }: Clip, isBedrock: boolean): object => {
  if (cues.length === 0) return {}
  const byTime = new Map<string, string[]>()
  for (const { name, seconds } of cues)
    cached(byTime, timeOf(Math.round(seconds * TICKS_PER_SECOND)), () => []).push(name)
  const written = (names: string[]): unknown => {
    if (!isBedrock) return names.map((name) => `${name};`).join(" ")
    return names.length > 1 ? names.map((effect) => ({ effect })) : { effect: names[0] }
  }
  const keys = Object.fromEntries([...byTime].map(([time, names]) => [time, written(names)]))
  return isBedrock ? { sound_effects: keys } : { timeline: keys }
}

const LOOPS = { once: undefined, loop: true, hold_on_last_frame: "hold_on_last_frame" }

/** `curves` has one for each of the clip's tracks. */
const animationOf = (clip: MolangClip, curves: readonly Curve[], rig: readonly RigBone[], isBedrock: boolean) => {
  const bones = new Map<string, object>()
  for (const [nth, curve] of curves.entries()) {
    const { name } = rig[curve.bone]
    const { channel, molang } = clip.tracks[nth]
    bones.set(name, {
      ...bones.get(name),
      ...(molang?.isGlobal && { relative_to: { rotation: "entity" } }),
      [channel]: molang ? molangChannelOf(clip, channel, molang, isBedrock) : channelOf(curve, isBedrock)
    })
  }
  const ticks = Math.max(1, Math.round(clip.durationSeconds * TICKS_PER_SECOND))
  return {
    ...settingsFor(clip, isBedrock),
    ...cuesOf(clip, isBedrock),
    animation_length: clip.isEndless ? undefined : ticks / TICKS_PER_SECOND,
    loop: LOOPS[clip.loop],
    bones: bones.size > 0 ? Object.fromEntries(bones) : undefined
  }
}

/** Canonical, but with times in rising order: GeckoLib takes keys as they come, and as text "10.0" precedes "2.0". */
const animationJson = (value: object): Uint8Array => {
  const inOrder = (_: string, member: unknown): unknown =>
    typeof member !== "object" || member === null || Array.isArray(member)
      ? member
      : Object.fromEntries(Object.entries(member).sort(([a], [b]) => Number(a) - Number(b) || compareText(a, b)))
  return encodeUtf8(`${JSON.stringify(value, inOrder)}\n`)
}

const glowOf = (texture: Texture): Texture => ({
  ...texture,
  bitmap: texture.glow ?? createBitmap(texture.bitmap.width, texture.bitmap.height)
})

const severalTextures = ({ name, span }: CuboidModel, count: number): Diagnostic => {
  const message = `The model "${name}" has ${count} textures, but by default an entity is drawn with one.`
  const hint =
    "Draw each file with a render controller or layer of your own, or leave the texture layout out to join them."
  return warning("minecraft.textures", message, { ...span, hint })
}

/** The model must draw something, and its clips must have different tokens. */
export const entityFiles = (model: CuboidModel, target: MinecraftTarget): Outcome<ModelFiles> => {
  const { format, namespace, modelPath } = target
  const rig = rigOf(model)
  const boxes = rig.flatMap((bone) => bone.boxes)
  const skinOf = (textures: readonly Texture[]): Skin =>
    (target.textureLayout === "separate" ? separateSkin : sheetSkin)(shownTextures(textures, boxes))
  const skin = skinOf(model.textures)
  const curves = model.clips.map((clip) => curvesOf(rig, clip))
  const isBedrock = format === "bedrock"
  const turnsUvs = boxes.some(({ faces }) => faces.some(([, { rotation }]) => rotation % 180 !== 0))
  const dotted = modelPath.replaceAll("/", ".")

  const description = {
    identifier: `geometry.${dotted}`,
    texture_width: skin.files[0].bitmap.width,
    texture_height: skin.files[0].bitmap.height,
    ...(isBedrock && visibleBounds(rig, curves))
  }
  const geometry = canonicalJson({
    format_version: isBedrock || turnsUvs ? "1.21.0" : "1.12.0",
    "minecraft:geometry": [{ description, bones: rig.map((bone) => boneOf(bone, rig, skin)) }]
  })
  const clips = model.clips.map((clip, at) => [
    `animation.${dotted}.${tokenOf(clip.name)}`,
    animationOf(clip, curves[at], rig, isBedrock)
  ])
  const animations = animationJson({ format_version: "1.8.0", animations: Object.fromEntries(clips) })

  // GeckoLib's glowing layer looks for this file beside each texture.
  const masks = !isBedrock && model.textures.some(({ glow }) => glow) ? skinOf(model.textures.map(glowOf)).files : []

  const root = `assets/${namespace}`
  const [models, motions, textures] = isBedrock
    ? ["models/entity", "animations", "textures/entity"]
    : [`${root}/geckolib/models/entity`, `${root}/geckolib/animations/entity`, `${root}/textures/entity`]
  const files = [
    { path: `${models}/${modelPath}.geo.json`, bytes: geometry },
    { path: `${motions}/${modelPath}.animation.json`, bytes: animations },
    ...skin.files.map((file) => ({
      path: `${textures}/${texturePath(modelPath, file)}.png`,
      bytes: encodePng(file.bitmap)
    })),
    ...masks.map((file) => ({
      path: `${textures}/${texturePath(modelPath, file)}_glowmask.png`,
      bytes: encodePng(file.bitmap)
    }))
  ]
  return outcome({ files, turned: [] }, skin.files.length > 1 ? [severalTextures(model, skin.files.length)] : [])
}
