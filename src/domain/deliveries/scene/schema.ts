/**
 * The shapes of the authored formats: as types, as checks on each value, and as JSON Schemas for editors. A value is
 * exactly what the YAML says, with no default filled in. Space is glTF's: right-handed, Y up, metres, radians, linear
 * colours. Every reference is a logical path.
 */
import * as Schema from "effect/Schema"
import { narrowed, optional, required, struct, type ValueOf } from "../../base/json/public-shape.ts"
import type { Quat, Vec3 } from "../../base/math/matrix.ts"
import type { LogicalPath } from "../../base/path/logical.ts"
import { WRAPS } from "../../formats/gltf/sampler.ts"
import { type DocumentKind, FORMAT_VERSION } from "./formats.ts"

/**
 * Free-form data. An integer past 2^53 is a `bigint`. Text that starts with `@assets/` or `@shared/` is a
 * reference, so it is checked and its file ships.
 */
export type Data = null | boolean | number | bigint | string | readonly Data[] | DataMap
export type DataMap = { readonly [key: string]: Data }

const Finite = Schema.Finite
const NotNegative = Finite.check(Schema.isGreaterThanOrEqualTo(0, { expected: "0 or more" }))
const Positive = Finite.check(Schema.isGreaterThan(0, { expected: "more than 0" }))
const Fraction = Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }, { expected: "from 0 to 1" }))
const Index = NotNegative.check(Schema.isInt({ expected: "a whole number" }))

const numbers = <A extends readonly number[]>(length: A["length"], item: Schema.Codec<number> = Finite) => {
  const expected = `a list of ${length} numbers`
  const checks = [Schema.isMinLength(length, { expected }), Schema.isMaxLength(length, { expected })] as const
  return narrowed<A>(Schema.Array(item).check(...checks))
}

const Pair = numbers<readonly [number, number]>(2)
const Rgb = numbers<Vec3>(3, NotNegative)
const LOGICAL = { expected: 'a logical path, which starts with "@assets/" or "@shared/"' }
const Path = narrowed<LogicalPath>(Schema.String.check(Schema.isPattern(/^@(assets|shared)\/./u, LOGICAL)))
const Materials = Schema.Array(Schema.NullOr(Path))
const DataMap = narrowed<DataMap>(Schema.Record(Schema.String, Schema.Unknown))

const version = required(Schema.Literal(FORMAT_VERSION), "The version of this format.")
const extras = optional(
  narrowed<Data>(Schema.Unknown),
  "The game's own data. A logical path in it ships with this file."
)
const extensions = optional(DataMap, "glTF extensions, by name.")

const MESH = {
  file: required(Path, "A GLB."),
  index: optional(Index, "Among its meshes. 0 by default."),
  materials: optional(Materials, "One for each primitive. null gives glTF's default."),
  weights: optional(Schema.Array(Finite), "Of the morph targets."),
  instances: optional(Index, "A node of the GLB whose EXT_mesh_gpu_instancing places copies.")
}
/** A mesh in a GLB. Only its geometry counts: the GLB's own materials are ignored. */
export interface MeshUse extends ValueOf<typeof MESH> {}

const SKIN = { file: required(Path, "A GLB."), index: optional(Index) }
/** A skin in a GLB, by default the first. Each joint there is named by the key (see `nodeKey`) of a node in this file. */
export interface SkinUse extends ValueOf<typeof SKIN> {}

const CLIP = { name: required(Schema.String), ...SKIN }
/** An animation in a GLB, by default the first. Each node that it targets there is named by the key of a node here. */
export interface ClipUse extends ValueOf<typeof CLIP> {}

const LIGHT = {
  kind: required(Schema.Literals(["directional", "point", "spot"])),
  color: optional(Rgb, "Linear RGB."),
  intensity: optional(NotNegative, "In lux if directional, and else in candela."),
  range: optional(Positive, "In metres."),
  innerConeAngle: optional(NotNegative, "In radians."),
  outerConeAngle: optional(NotNegative, "In radians.")
}
/** As in `KHR_lights_punctual`. */
export interface Light extends ValueOf<typeof LIGHT> {}

const PERSPECTIVE = {
  kind: required(Schema.Literal("perspective")),
  yfov: required(Positive, "In radians."),
  znear: required(Positive),
  zfar: optional(Positive),
  aspectRatio: optional(Positive)
}
const ORTHOGRAPHIC = {
  kind: required(Schema.Literal("orthographic")),
  xmag: required(Finite),
  ymag: required(Finite),
  znear: required(NotNegative),
  zfar: required(Positive)
}
export type Camera = ValueOf<typeof PERSPECTIVE> | ValueOf<typeof ORTHOGRAPHIC>

const NODE_PROPERTIES = {
  translation: optional(numbers<Vec3>(3), "In metres. Y is up."),
  rotation: optional(numbers<Quat>(4), "A quaternion: x, y, z, w."),
  scale: optional(numbers<Vec3>(3)),
  visible: optional(Schema.Boolean, "false hides all below it too."),
  mesh: optional<MeshUse>(struct(MESH)),
  light: optional<Light>(struct(LIGHT), "Shines along the node's -Z."),
  camera: optional<Camera>(Schema.Union([struct(PERSPECTIVE), struct(ORTHOGRAPHIC)]), "Looks along the node's -Z."),
  extras
}
/** What a node and an override both may say. */
export interface NodeProperties extends ValueOf<typeof NODE_PROPERTIES> {}

const Nodes: Schema.Codec<readonly SceneNode[]> = Schema.Array(Schema.suspend((): Schema.Codec<SceneNode> => Node))

const OVERRIDE = {
  node: required(
    Schema.Union([
      Schema.String,
      Schema.Array(Schema.String).check(Schema.isMinLength(1, { expected: "one key or more" }))
    ]),
    "The id or name of a node in the prefab, or a list of them that leads through nested prefabs."
  ),
  ...NODE_PROPERTIES,
  materials: optional(Materials, "Replaces the materials of the node's mesh."),
  /** Such as a sword on a hand. Their keys belong to the overriding file. */
  children: optional(Nodes, "Added below the node.")
}
/** Changes one node of a nested prefab. Each property replaces the node's own, but two maps of `extras` merge. */
export interface Override extends ValueOf<typeof OVERRIDE> {}
const Overrides: Schema.Codec<readonly Override[]> = Schema.Array(struct(OVERRIDE))

const NODE = {
  name: optional(Schema.String, "What a game finds it by."),
  /** Needed only where the name is missing or repeats, and something refers to the node. */
  id: optional(Schema.String, "Unique in this file. Overrides, skins and clips use it in place of the name."),
  ...NODE_PROPERTIES,
  skin: optional<SkinUse>(struct(SKIN)),
  /** It has its own materials and clips, and ships as an asset of kind `model`. */
  model: optional(Path, "A whole model, of any source format."),
  /** Its nodes come before `children`. */
  prefab: optional(Path, "A prefab whose nodes go below this one."),
  overrides: optional(Overrides, "Changes to the prefab's nodes."),
  /** Inner swaps apply first. */
  replaceMaterials: optional(
    narrowed<{ readonly [material: LogicalPath]: LogicalPath }>(Schema.Record(Schema.String, Path)),
    "Old material to new, here and below."
  ),
  extensions,
  children: optional(Nodes)
}
export interface SceneNode extends ValueOf<typeof NODE> {}
const Node: Schema.Codec<SceneNode> = struct(NODE).annotate({ identifier: "Node" })

const PREFAB = {
  version,
  nodes: required(Nodes),
  clips: optional<readonly ClipUse[]>(Schema.Array(struct(CLIP))),
  extras,
  extensions
}
export interface Prefab extends ValueOf<typeof PREFAB> {}

const SCENE = {
  ...PREFAB,
  environment: optional(Path, "What lights the scene."),
  profile: optional(Path, "The scene's gameplay settings.")
}
export interface Scene extends ValueOf<typeof SCENE> {}

export type Wrap = keyof typeof WRAPS
const Wrap = Schema.Literals(Object.keys(WRAPS) as Wrap[])

const TEXTURE = {
  image: required(Path),
  texCoord: optional(Index),
  /** `repeat` by default. */
  wrapS: optional(Wrap),
  wrapT: optional(Wrap),
  magFilter: optional(Schema.Literals(["nearest", "linear"])),
  minFilter: optional(
    Schema.Literals([
      "nearest",
      "linear",
      "nearest-mipmap-nearest",
      "nearest-mipmap-linear",
      "linear-mipmap-nearest",
      "linear-mipmap-linear"
    ])
  ),
  /** As in `KHR_texture_transform`. */
  transform: optional(
    struct({
      offset: optional(Pair),
      rotation: optional(Finite, "In radians."),
      scale: optional(Pair),
      texCoord: optional(Index)
    })
  ),
  scale: optional(Finite, "Of a normal texture."),
  strength: optional(Finite, "Of an occlusion texture.")
}
export interface TextureUse extends ValueOf<typeof TEXTURE> {}
export const Texture: Schema.Codec<TextureUse> = struct(TEXTURE).annotate({ identifier: "Texture" })

const MATERIAL = {
  version,
  /** Each key here replaces that one's, and `extensions` merge by name. */
  base: optional(Path, "A material to start from."),
  name: optional(Schema.String),
  baseColor: optional(numbers<readonly [r: number, g: number, b: number, a: number]>(4, NotNegative), "Linear RGBA."),
  baseColorTexture: optional(Texture),
  metallic: optional(Fraction, "1 by default."),
  roughness: optional(Fraction, "1 by default."),
  metallicRoughnessTexture: optional(Texture),
  normalTexture: optional(Texture),
  occlusionTexture: optional(Texture),
  emissive: optional(Rgb, "Linear RGB."),
  emissiveStrength: optional(NotNegative),
  emissiveTexture: optional(Texture),
  alphaMode: optional(Schema.Literals(["opaque", "mask", "blend"])),
  alphaCutoff: optional(NotNegative, "With mask. 0.5 by default."),
  doubleSided: optional(Schema.Boolean),
  unlit: optional(Schema.Boolean),
  /** A texture in them is a `TextureUse`: any map with a logical path under `image`. */
  extensions,
  extras
}
/** glTF's metallic-roughness material, with glTF's defaults. */
export interface Material extends ValueOf<typeof MATERIAL> {}

const ENVIRONMENT = {
  version,
  source: required(Path, "The equirectangular EXR or HDR. It does not ship."),
  sourceSha256: optional(Schema.String, "Of the source that the cubemap and irradiance were generated from."),
  cubemap: required(Path),
  irradiance: required(Path),
  intensity: optional(NotNegative, "1 by default."),
  rotation: optional(Finite, "About +Y, in radians."),
  background: optional(Schema.Boolean, "Also draws it behind the scene.")
}
export interface Environment extends ValueOf<typeof ENVIRONMENT> {}

const PROFILE = { version, base: optional(Path, "A profile to start from."), values: required(DataMap) }
/** Gameplay settings. Its maps merge with those of `base` key by key, and any other value replaces. */
export interface Profile extends ValueOf<typeof PROFILE> {}

export const SCHEMAS: Record<DocumentKind, Schema.Codec<unknown>> = {
  scene: struct(SCENE),
  prefab: struct(PREFAB),
  material: struct(MATERIAL),
  environment: struct(ENVIRONMENT),
  profile: struct(PROFILE)
}

/**
 * The JSON Schema of one kind of scene document, for editors. It knows each key and value, but not whether a reference
 * leads anywhere.
 */
export const documentJsonSchema = (kind: DocumentKind): object => {
  const { schema, definitions } = Schema.toJsonSchemaDocument(SCHEMAS[kind], { onExcessProperty: "error" })
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: `Ashfox ${kind}`,
    ...schema,
    ...(Object.keys(definitions).length > 0 && { $defs: definitions })
  }
}
