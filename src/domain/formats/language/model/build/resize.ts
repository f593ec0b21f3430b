import { scale, vec3At, withOrigin } from "../../../../base/math/matrix.ts"
import type { Bone, Clip, CuboidModel } from "../../../cuboid/cuboid-model.ts"

const resizeBone = (bone: Bone, by: number): Bone => ({
  ...bone,
  rest: withOrigin(bone.rest, scale(vec3At(bone.rest, 12), by)),
  layout: scale(bone.layout, by),
  cubes: bone.cubes.map((cube) => ({
    ...cube,
    origin: scale(cube.origin, by),
    size: scale(cube.size, by),
    pivot: scale(cube.pivot, by),
    inflate: cube.inflate * by
  })),
  planes: bone.planes.map((plane) => ({
    ...plane,
    origin: scale(plane.origin, by),
    size: [plane.size[0] * by, plane.size[1] * by]
  })),
  locators: bone.locators.map((locator) => ({ ...locator, position: scale(locator.position, by) })),
  meshes: bone.meshes?.map((mesh) => ({
    ...mesh,
    pivot: scale(mesh.pivot, by),
    polygons: mesh.polygons.map((polygon) => ({ ...polygon, corners: polygon.corners.map((at) => scale(at, by)) }))
  }))
})

const resizeClip = (clip: Clip, by: number): Clip => ({
  ...clip,
  tracks: clip.tracks.map((track) =>
    track.channel === "position"
      ? { ...track, keys: track.keys.map((key) => ({ ...key, value: scale(key.value, by) })) }
      : track
  )
})

/** Every length times `by`, with the same texels. No bone scales at rest, so every format can hold the result. */
export const resize = (model: CuboidModel, by: number): CuboidModel =>
  by === 1
    ? model
    : {
        ...model,
        bones: model.bones.map((bone) => resizeBone(bone, by)),
        clips: model.clips.map((clip) => resizeClip(clip, by))
      }
