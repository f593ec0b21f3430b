/** glTF materials with their defaults filled in and their textures at hand. */

import { remember } from "../../base/collections.ts"
import { warning } from "../../base/diagnostic/diagnostic.ts"
import type { Report } from "../../base/diagnostic/refusal.ts"
import { clamp } from "../../base/math/portable.ts"
import type { Gltf, Material, TextureInfo } from "../../formats/gltf/json.ts"
import { capitalize, label } from "../../formats/gltf/label.ts"
import { materialExtension } from "./material-extensions.ts"
import { Mipmaps, Texture } from "./texture.ts"
import { type Images, imageOf, type UvMapping, uvMappingOf } from "./texture-source.ts"

export interface TextureMap extends UvMapping {
  readonly texture: Texture
}

export type Finish = Readonly<ReturnType<typeof finishOf>>

export type Slot = keyof Finish["maps"]

type MapOf = (info: unknown, encoding: "srgb" | "linear") => TextureMap | undefined

/** Loading checks the textures of material extensions but not their factors, which may hold anything. */
const unit = (value: unknown, fallback: number): number => (typeof value === "number" ? clamp(value, 0, 1) : fallback)
const units = (value: unknown, fallback: readonly number[]): Float64Array =>
  Float64Array.from(fallback, (part, at) => unit(Array.isArray(value) ? value[at] : undefined, part))

/** The specular colour is a multiple of what the index of refraction gives, and may be above 1. */
const reflectanceOf = ({ specularColorFactor, specularFactor }: Record<string, unknown>, ior: unknown) => {
  const amount = (value: unknown, fallback: number): number =>
    typeof value === "number" ? Math.max(value, 0) : fallback
  const root = (amount(ior, 1.5) - 1) / (amount(ior, 1.5) + 1)
  const tint = Array.isArray(specularColorFactor) ? specularColorFactor : []
  return Float64Array.from([0, 1, 2], (at) => Math.min(1, root * root * amount(tint[at], 1)) * unit(specularFactor, 1))
}

const finishOf = (material: Material, mapOf: MapOf) => {
  const extension = (name: string) => materialExtension(material, name)
  const { pbrMetallicRoughness: pbr = {}, alphaMode = "OPAQUE" } = material
  const specular = extension("specular")
  const glass = extension("transmission")
  const transmission = unit(glass?.transmissionFactor, 0)
  const glow = material.extensions?.KHR_materials_emissive_strength?.emissiveStrength ?? 1
  return {
    maps: {
      color: mapOf(pbr.baseColorTexture, "srgb"),
      metalRough: mapOf(pbr.metallicRoughnessTexture, "linear"),
      normal: mapOf(material.normalTexture, "linear"),
      occlusion: mapOf(material.occlusionTexture, "linear"),
      emissive: mapOf(material.emissiveTexture, "srgb"),
      transmission: mapOf(glass?.transmissionTexture, "linear"),
      specular: mapOf(specular?.specularColorTexture, "srgb")
    },
    /** Linear, with alpha. */
    color: units(pbr.baseColorFactor, [1, 1, 1, 1]),
    emissive: units(material.emissiveFactor, [0, 0, 0]).map((part) => part * clamp(glow, 0, 1e6)),
    sheen: units(extension("sheen")?.sheenColorFactor, [0, 0, 0]),
    /** What the surface reflects head-on where it is no metal, before its map. Absent for glTF's default. */
    specular: specular && reflectanceOf(specular, extension("ior")?.ior),
    metallic: unit(pbr.metallicFactor, 1),
    roughness: unit(pbr.roughnessFactor, 1),
    normalScale: material.normalTexture?.scale ?? 1,
    occlusionStrength: unit(material.occlusionTexture?.strength, 1),
    clearcoat: unit(extension("clearcoat")?.clearcoatFactor, 0),
    transmission,
    alphaMode,
    alphaCutoff: material.alphaCutoff ?? 0.5,
    /** Whether what lies behind can show through. */
    translucent: alphaMode === "BLEND" || transmission > 0,
    doubleSided: material.doubleSided ?? false,
    unlit: extension("unlit") !== undefined
  }
}

/** Gives the finish of a material by index, or glTF's default for none. */
export const finishesOf = (json: Gltf, images: Images, report: Report): ((material: number | undefined) => Finish) => {
  const bitmapOf = remember((image: number) => {
    if (images[image]) return images[image]
    const message = `${capitalize(label("image", json.images?.[image], image))} could not be decoded, so it cannot be drawn.`
    report(warning("capture.missing-image", message, { hint: "Captures show PNG, JPEG, WebP and KTX2 textures." }))
    return undefined
  })
  const mipmapsIn = (srgb: boolean) =>
    remember((image: number | undefined) => {
      const bitmap = image === undefined ? undefined : bitmapOf(image)
      return bitmap && new Mipmaps(bitmap, srgb)
    })
  const mipmapsOf = { srgb: mipmapsIn(true), linear: mipmapsIn(false) }
  const mapOf: MapOf = (reference, encoding) => {
    const info = reference as TextureInfo | undefined
    const texture = info && json.textures?.[info.index]
    const mipmaps = texture && mipmapsOf[encoding](imageOf(texture, images))
    if (!info || !mipmaps) return undefined
    return { ...uvMappingOf(info), texture: new Texture(mipmaps, json.samplers?.[texture.sampler ?? -1] ?? {}) }
  }
  return remember((material) => finishOf(json.materials?.[material ?? -1] ?? {}, mapOf))
}
