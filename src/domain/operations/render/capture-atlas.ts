import { type Outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse } from "../../base/diagnostic/refusal.ts"
import { clamp } from "../../base/math/portable.ts"
import { materialsOf, texturesOf } from "../../formats/gltf/extensions.ts"
import type { Gltf, Primitive, TextureInfo } from "../../formats/gltf/json.ts"
import { capitalize, label } from "../../formats/gltf/label.ts"
import type { Model } from "../../formats/gltf/model.ts"
import { WRAPS } from "../../formats/gltf/sampler.ts"
import type { Bitmap } from "../../formats/image/bitmap.ts"
import { choose } from "../pose/choose.ts"
import { type Rig, rigOf } from "../pose/rig.ts"
import { sizeOf } from "../pose/topology.ts"
import { fillRect } from "./canvas.ts"
import { chooseScale, enlarge } from "./capture-sprite.ts"
import type { Rgba } from "./color.ts"
import { attributeOf } from "./scene.ts"
import { type Images, imageOf, type UvMapping, uvMappingOf } from "./texture-source.ts"

const ATLAS_SIDE = 1024
const OUTLINE: Rgba = [0, 255, 255, 200]
const OUTLINE_ON_LIGHT: Rgba = [0, 70, 200, 200]
/** More outlines than this would hide the texture, and take long to find. */
const MAX_OUTLINED_TRIANGLES = 500_000

export interface AtlasOptions {
  /** The name of a texture or of its image, or a texture's index. By default, the first base colour. */
  readonly texture?: string | number
  /** How many times to enlarge a texture or a sprite. By default a whole number that fits 1024 or 512 pixels. */
  readonly scale?: number
}

const chooseTexture = (json: Gltf, images: Images, wanted: string | number | undefined): number => {
  const { textures = [], materials = [] } = json
  if (textures.length === 0) refuse("capture.no-texture", "The model has no texture.")
  if (wanted === undefined) {
    return materials.flatMap((material) => material.pbrMetallicRoughness?.baseColorTexture?.index ?? [])[0] ?? 0
  }
  const imageNames = textures.map((texture) => json.images?.[imageOf(texture, images) ?? -1]?.name)
  const names = textures.map(({ name }, index) => name || imageNames[index])
  const byImage = typeof wanted === "string" && !names.includes(wanted) ? imageNames.indexOf(wanted) : -1
  return byImage >= 0 ? byImage : choose("capture", "texture", wanted, names)
}

/** Each primitive that reads the image, once for each way in which it does. */
const usesOf = (json: Gltf, showsImage: (texture: number) => boolean): [Primitive, TextureInfo][] =>
  (json.meshes ?? [])
    .flatMap(({ primitives }) => primitives)
    .flatMap((primitive) => {
      const infos = materialsOf(json, primitive).flatMap(texturesOf)
      const shown = infos.filter(({ index }) => showsImage(index))
      const distinct = new Map(shown.map((info) => [JSON.stringify(uvMappingOf(info)), info]))
      return [...distinct.values()].map((info): [Primitive, TextureInfo] => [primitive, info])
    })

/** The pixel that a coordinate falls on. One just on the far border stays there rather than wrapping to the near one. */
const pixelOf = (coordinate: number, size: number, mode: number = WRAPS.repeat): number => {
  const outside = Math.abs(coordinate - 0.5) > 0.5 + 1e-6 && mode !== WRAPS.clamp
  const tile = outside ? Math.floor(coordinate) : 0
  const within = mode === WRAPS.mirror && tile % 2 !== 0 ? 1 + tile - coordinate : coordinate - tile
  return clamp(Math.floor(within * size + 0.01), 0, size - 1)
}

/** A texture enlarged on a checkerboard, with the outlines of the faces that use it. */
export const captureAtlas = (model: Model, images: Images, options: AtlasOptions = {}): Outcome<Bitmap> =>
  attempt((report) => {
    const { json } = model
    const { textures = [] } = json
    const chosen = chooseTexture(json, images, options.texture)
    const image = imageOf(textures[chosen], images)
    const source = images[image ?? -1]
    if (!source) {
      const message = `${capitalize(label("texture", textures[chosen], chosen))} has no picture that could be decoded.`
      refuse("capture.missing-image", message, { hint: "Captures show PNG, JPEG and WebP textures." })
    }
    const bitmap = enlarge(source, chooseScale(source, options.scale, ATLAS_SIDE, report))
    const { width, height, pixels } = bitmap
    const uses = usesOf(json, (texture) => imageOf(textures[texture], images) === image)
    if (uses.reduce((sum, [primitive]) => sum + sizeOf(json, primitive).elements, 0) > MAX_OUTLINED_TRIANGLES) {
      report(warning("capture.no-outlines", "Too many triangles use this texture for their outlines to be drawn."))
      return bitmap
    }

    const drawn = new Uint8Array(width * height)
    const drawEdge = ([u0, v0, u1, v1]: UvEdge, wrapS?: number, wrapT?: number): void => {
      // An edge that runs across the whole texture more than once belongs to a tiling, and marks nothing on it.
      if (!(Math.max(Math.abs(u1 - u0), Math.abs(v1 - v0)) <= 1.001)) return
      const steps = Math.ceil(Math.max(Math.abs(u1 - u0) * width, Math.abs(v1 - v0) * height, 1))
      for (let step = 0; step <= steps; step++) {
        const x = pixelOf(u0 + ((u1 - u0) * step) / steps, width, wrapS)
        const y = pixelOf(v0 + ((v1 - v0) * step) / steps, height, wrapT)
        const at = y * width + x
        if (drawn[at]) continue
        drawn[at] = 1
        fillRect(bitmap, x, y, 1, 1, pixels[4 * at + 1] > 180 ? OUTLINE_ON_LIGHT : OUTLINE)
      }
    }
    const rig = rigOf(model)
    for (const [primitive, info] of uses) {
      const { wrapS, wrapT } = json.samplers?.[textures[info.index].sampler ?? -1] ?? {}
      for (const edge of uvOutline(rig, primitive, uvMappingOf(info))) drawEdge(edge, wrapS, wrapT)
    }
    return bitmap
  })

export type UvEdge = readonly [u0: number, v0: number, u1: number, v1: number]

/**
 * The edges at which a primitive's surface ends, creases or is cut in the texture. A box gives a rectangle for each
 * face, without diagonals, and a smooth mesh gives the outlines of its islands.
 */
export const uvOutline = (rig: Rig, primitive: Primitive, { semantic, transform: t }: UvMapping): UvEdge[] => {
  const { corners, vertices, indices } = rig.topology(primitive)
  const texcoords = attributeOf(rig, primitive, semantic)
  if (corners < 3 || !texcoords) return []
  const attributes = ["POSITION", "NORMAL", semantic].flatMap((name) => attributeOf(rig, primitive, name) ?? [])
  const firstWith = new Map<string, number>()
  const welded = vertices.map((source, vertex) => {
    const key = attributes.map(({ values, size }) => values.subarray(source * size, (source + 1) * size)).join()
    if (!firstWith.has(key)) firstWith.set(key, vertex)
    return firstWith.get(key) ?? vertex
  })
  // An edge inside a surface is met twice, and cancels out.
  const open = new Set<number>()
  for (let at = 0; at < indices.length; at++) {
    const [a, b] = [welded[indices[at]], welded[indices[at % 3 === 2 ? at - 2 : at + 1]]]
    const edge = Math.min(a, b) * vertices.length + Math.max(a, b)
    if (!open.delete(edge)) open.add(edge)
  }
  const uvOf = (vertex: number): [number, number] => {
    const [u, v] = texcoords.values.subarray(vertices[vertex] * texcoords.size)
    return [t[0] * u + t[1] * v + t[2], t[3] * u + t[4] * v + t[5]]
  }
  return [...open].map((edge) => [...uvOf(Math.floor(edge / vertices.length)), ...uvOf(edge % vertices.length)])
}
