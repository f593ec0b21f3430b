/** What a primitive's materials, variants included, ask of its vertices. */

import { remember } from "../../base/collections.ts"
import { attributeRole } from "../../formats/gltf/accessor-uses.ts"
import { materialsOf, sourcesOf, texcoordSetOf, texturesOf, withFallback } from "../../formats/gltf/extensions.ts"
import { isObject, type Material, type Primitive, type TextureInfo } from "../../formats/gltf/json.ts"
import type { Model } from "../../formats/gltf/model.ts"
import { FILTERS } from "../../formats/gltf/sampler.ts"
import { imageSizeOf } from "../../formats/image/inspect.ts"
import { carriesUnknownExtension } from "./foreign.ts"
import type { Rewrite } from "./rewrite.ts"

export interface MaterialNeeds {
  /** The attributes that nothing reads. */
  readonly unread: readonly string[]
  /** How far each set of texture coordinates may move, for the sets that something reads. */
  readonly uvErrors: Readonly<Record<string, number | undefined>>
  /** Blended triangles are drawn in their order, which an artist may have chosen. */
  readonly ordered: boolean
}

const UV_ERROR = 1 / 8192
const TEXEL_ERROR = 1 / 4
/** For an image whose size cannot be read. */
const ASSUMED_TEXELS = 4096

const readsTangents = ({ normalTexture, extensions = {} }: Material): boolean => {
  const clearcoat = extensions.KHR_materials_clearcoat
  return Boolean(
    normalTexture || extensions.KHR_materials_anisotropy || (isObject(clearcoat) && clearcoat.clearcoatNormalTexture)
  )
}

const uvErrorsIn = ({ json, views }: Model): ((info: TextureInfo) => number) => {
  const texelsOf = remember((image: number) => {
    const size = imageSizeOf(views[json.images?.[image].bufferView ?? -1])
    return size ? Math.max(size.width, size.height) : ASSUMED_TEXELS
  })
  return ({ index, extensions }) => {
    const texture = json.textures?.[index] ?? {}
    // Pixel art has its coordinates on the edges of texels, where any rounding shows the texel next door.
    if (json.samplers?.[texture.sampler ?? -1]?.magFilter === FILTERS.nearest) return 0
    const texels = Math.max(1, ...sourcesOf(texture).map(texelsOf))
    const { scale = [1, 1], rotation } = extensions?.KHR_texture_transform ?? {}
    const repeats = Math.max(Math.abs(scale[0]), Math.abs(scale[1])) * (rotation ? Math.SQRT2 : 1)
    return Math.min(UV_ERROR, TEXEL_ERROR / (texels * repeats))
  }
}

export const materialNeedsIn = (rewrite: Rewrite): ((primitive: Primitive) => MaterialNeeds) => {
  const { source, pinned, takenApart } = rewrite
  const uvErrorOf = uvErrorsIn(source.model)
  return (primitive) => {
    const materials = materialsOf(source.model.json, primitive)
    const textures = materials.flatMap(texturesOf).flatMap(withFallback)
    // A scene's material, or an unknown extension, may read any attribute, and with any filter or texture transform.
    const unknown = takenApart || (pinned !== undefined && carriesUnknownExtension(materials))
    const isRead = (semantic: string): boolean => {
      const role = attributeRole(semantic)
      if (unknown) return true
      // Sets count up from 0 without a gap, so one that is read keeps those below it.
      if (role === "texcoord") return textures.some((info) => texcoordSetOf(info) >= Number(semantic.split("_")[1]))
      if (role === "tangent") return isRead("NORMAL") && materials.some(readsTangents)
      // Toon extensions name an unlit material as their fallback, and shade with the normals.
      if (role === "normal") return Boolean(pinned) || materials.some((each) => !each.extensions?.KHR_materials_unlit)
      if (role === "custom") return Boolean(pinned)
      return role !== "color" || semantic === "COLOR_0"
    }
    const semantics = Object.keys(primitive.attributes)
    const uvErrors = semantics
      .filter((semantic) => attributeRole(semantic) === "texcoord")
      .flatMap((semantic) => {
        const readers = textures.filter((info) => `TEXCOORD_${texcoordSetOf(info)}` === semantic)
        if (unknown) return [[semantic, 0]]
        return readers.length > 0 ? [[semantic, Math.min(...readers.map(uvErrorOf))]] : []
      })
    return {
      unread: semantics.filter((semantic) => !isRead(semantic)),
      uvErrors: Object.fromEntries(uvErrors),
      ordered: takenApart || materials.some(({ alphaMode }) => alphaMode === "BLEND")
    }
  }
}
