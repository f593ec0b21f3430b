/** A material on a sphere, and a texture set on a plane. */
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js"
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js"
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import { createMaterial } from "../../../adapters/engines/babylon/library/material.ts"
import { unknownName } from "../../../adapters/engines/errors.ts"
import { showSize } from "../../../domain/base/text/amounts.ts"
import {
  lookOf,
  MAP_NAMES,
  type MaterialItem,
  type MaterialLook,
  type TextureItem
} from "../../../domain/deliveries/library/items.ts"
import type { Tier } from "../../../domain/deliveries/library/tiers.ts"
import { loadingLine } from "../../../domain/deliveries/library/usage.ts"
import type { AssetLibrary } from "../../../entries/babylon.ts"
import type { Exhibit, Fact, Option } from "../collection.ts"
import { imageExhibit } from "../pack/sprites.ts"
import { decodePicture } from "../page/picture.ts"
import { theStage } from "../studio/stage.ts"
import { showNumber, showPixels } from "../text.ts"

/** What `lib.material` calls the sphere or the plane. */
const SAMPLE = "sample"

export interface Request {
  readonly library: AssetLibrary
  readonly tier: Tier
  /** The tier as the loading line should name it. */
  readonly namedTier?: string
  readonly variant?: string
  readonly clip?: string
}

type Sample = Pick<Exhibit, "present" | "dispose">

const sampleOf = (mesh: Mesh, material: PBRMaterial): Sample => {
  const meshes = [Object.assign(mesh, { material })]
  mesh.setEnabled(false)
  return {
    present: (place, visit) => {
      mesh.setEnabled(true)
      theStage().present(place, { meshes }, visit)
    },
    dispose: () => {
      theStage().release(meshes)
      mesh.dispose()
      material.dispose()
    }
  }
}

const changeU = (mesh: Mesh, change: (u: number) => number): void => {
  const coordinates = (mesh.getVerticesData("uv") ?? []).map((value, at) => (at % 2 === 0 ? change(value) : value))
  mesh.setVerticesData("uv", coordinates)
}

/** From the packages' indexes, so no map is read for it. */
const weightOf = async ({ library, tier }: Request, item: string, references: readonly string[]): Promise<string> => {
  const files = await Promise.all([...new Set(references)].map((reference) => library.file(reference, { item, tier })))
  return files.length === 0 ? "no maps" : showSize(files.reduce((sum, { byteLength }) => sum + byteLength, 0))
}

const metres = (lengths: readonly number[]): string => `${lengths.map(showNumber).join(" × ")} m`

const showFactor = ({ maps }: MaterialLook, factor = 1): string => showNumber(factor) + (maps?.orm ? " × map" : "")

const lookFacts = (look: MaterialLook): Fact[] => [
  ["Maps", Object.keys(look.maps ?? {}).join(", ") || "none"],
  ["Metallic", showFactor(look, look.metallic)],
  ["Roughness", showFactor(look, look.roughness)],
  ["Alpha", look.alpha?.mode ?? "opaque"],
  ...(look.worldAligned ? [["World-aligned", metres(look.worldAligned.size)] as const] : [])
]

export const materialExhibit = async (request: Request, item: MaterialItem): Promise<Exhibit> => {
  const { library, tier, variant, namedTier } = request
  const { scene } = theStage()
  const names = Object.keys(item.variants ?? {})
  const options = await Promise.all(
    (names.length > 0 ? [undefined, ...names] : []).map(async (name): Promise<Option> => {
      const maps = Object.values(lookOf(item, name)?.maps ?? {})
      return { value: name ?? "", label: name ?? "Default", note: await weightOf(request, item.id, maps) }
    })
  )
  const material = await library.material(item.id, { variant, tier, scene })
  const look = lookOf(item, variant) ?? item
  const diameter = 1.2 * Math.max(...(look.worldAligned?.size ?? [1]))
  const sphere = CreateSphere(SAMPLE, { diameter, segments: 48 }, scene)
  // A sphere is twice as long around as from pole to pole, so a map goes around it twice.
  changeU(sphere, (u) => 2 * u)
  return {
    ...sampleOf(sphere, material),
    facts: lookFacts(look),
    switches: options.length > 0 ? [{ field: "variant", title: "Variants", options, chosen: variant ?? "" }] : [],
    code: loadingLine("material", item.id, { variant, tier: namedTier })
  }
}

const litPlane = async ({ library, tier }: Request, item: TextureItem): Promise<Sample> => {
  const { scene } = theStage()
  const set = await library.textures(item.id, { tier, scene, uvOrigin: "bottom" })
  const factors = set.maps.orm ? {} : { metallic: 0, roughness: 0.7 }
  const glow = set.maps.emissive ? 1 : 0
  const look: MaterialLook = { ...factors, emissive: [glow, glow, glow], doubleSided: true }
  const material = createMaterial(item.id, look, set.maps, scene)
  material.onDisposeObservable.addOnce(set.dispose)
  const plane = CreatePlane(SAMPLE, { width: item.size[0] / item.size[1], height: 1 }, scene)
  plane.rotation.y = Math.PI
  // Seen from its front, the plane of a right-handed scene has u running leftwards.
  changeU(plane, (u) => 1 - u)
  return sampleOf(plane, material)
}

const singleMap = async ({ library, tier }: Request, item: TextureItem, reference: string): Promise<Sample> => {
  const image = await decodePicture(await (await library.file(reference, { item: item.id, tier })).read())
  return imageExhibit(item.name, image)
}

/** Its maps stand in for variants: each can be seen by itself. */
export const textureExhibit = async (request: Request, item: TextureItem): Promise<Exhibit> => {
  const { variant, namedTier } = request
  const maps = new Map<string, string>(MAP_NAMES.flatMap((name) => (item.maps[name] ? [[name, item.maps[name]]] : [])))
  const reference = maps.get(variant ?? "")
  if (variant && !reference) throw unknownName(`The texture set "${item.id}"`, "map", variant, [...maps.keys()])
  const options = await Promise.all([
    { value: "", label: "All, lit", note: await weightOf(request, item.id, [...maps.values()]) },
    ...[...maps].map(async ([value, file]) => ({ value, note: await weightOf(request, item.id, [file]) }))
  ])
  return {
    ...(await (reference ? singleMap(request, item, reference) : litPlane(request, item))),
    facts: [
      ["Size", showPixels(...item.size)],
      ["Seamless", item.seamless ? "yes" : "no"],
      ...(item.tiling ? [["One repeat", metres(item.tiling)] as const] : []),
      ...(item.aliases?.length ? [["Also called", item.aliases.join(", ")] as const] : [])
    ],
    switches: [{ field: "variant", title: "Maps", options, chosen: variant ?? "" }],
    code: loadingLine("texture", item.id, { tier: namedTier })
  }
}
