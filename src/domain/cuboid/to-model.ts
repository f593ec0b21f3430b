/** A cuboid model as glTF: a node for every bone, cube, plane and locator, with the quads baked into each bone's mesh. */
import { add, addAccessor, addImage, indexData } from "../gltf/builder.ts"
import type { Node, Primitive } from "../gltf/json.ts"
import { emptyModel, type Model, type ModelDraft } from "../gltf/model.ts"
import { encodePng } from "../image/png-encode.ts"
import { decompose, type Mat4, scale, sub, type Vec3 } from "../math/matrix.ts"
import { animationOf } from "./animations.ts"
import { buriedSides } from "./buried.ts"
import { type Bone, type CuboidModel, SIDES, type Texture, UNITS_PER_METRE } from "./cuboid-model.ts"
import { eulerMatrix, ZERO } from "./euler.ts"
import { cubeQuad, planeQuads, type Quad } from "./quads.ts"

const NEAREST = 9728
const REPEAT = 10497

const toMetres = (units: Vec3): Vec3 => scale(units, 1 / UNITS_PER_METRE)

const nodeAt = (name: string, matrix: Mat4): Node => {
  const { translation, rotation, scale: size } = decompose(matrix)
  return {
    name,
    ...(translation.some((part) => part !== 0) && { translation: toMetres(translation) }),
    ...(rotation.slice(0, 3).some((part) => part !== 0) && { rotation }),
    ...(size[0] < 0 && { scale: [-1, 1, 1] })
  }
}

/** Each texture's material has the texture's index. */
const addMaterials = (draft: ModelDraft, textures: readonly Texture[]): void => {
  if (textures.length === 0) return
  const sampler = add(draft, "samplers", { magFilter: NEAREST, minFilter: NEAREST, wrapS: REPEAT, wrapT: REPEAT })
  for (const { name, bitmap, material } of textures) {
    const source = addImage(draft, encodePng(bitmap), "image/png", name)
    const index = add(draft, "textures", { name, sampler, source })
    add(draft, "materials", {
      name,
      pbrMetallicRoughness: { baseColorTexture: { index }, metallicFactor: 0, roughnessFactor: 1 },
      ...(material.masked && { alphaMode: "MASK", alphaCutoff: 0.5 }),
      ...(material.doubleSided && { doubleSided: true })
    })
  }
}

/** `quads` all show `texture`. */
const primitiveOf = (draft: ModelDraft, { layout }: Bone, { bitmap }: Texture, quads: readonly Quad[]): Primitive => {
  const positions = new Float32Array(quads.length * 12)
  const normals = new Float32Array(quads.length * 12)
  const texels = new Float32Array(quads.length * 8)
  const indices = new Uint32Array(quads.length * 6)
  for (const [index, { corners, uvs, normal }] of quads.entries()) {
    const first = 4 * index
    for (const [corner, point] of corners.entries()) {
      positions.set(toMetres(sub(point, layout)), 3 * (first + corner))
      normals.set(normal, 3 * (first + corner))
      texels.set([uvs[corner][0] / bitmap.width, uvs[corner][1] / bitmap.height], 2 * (first + corner))
    }
    indices.set([first, first + 1, first + 2, first, first + 2, first + 3], 6 * index)
  }
  return {
    attributes: {
      POSITION: addAccessor(draft, { values: positions, type: "VEC3", target: "vertices", bounds: true }),
      NORMAL: addAccessor(draft, { values: normals, type: "VEC3", target: "vertices" }),
      TEXCOORD_0: addAccessor(draft, { values: texels, type: "VEC2", target: "vertices" })
    },
    indices: addAccessor(draft, indexData(indices)),
    material: quads[0].texture
  }
}

const addMesh = (draft: ModelDraft, textures: readonly Texture[], bone: Bone, quads: readonly Quad[]): number => {
  const byTexture = new Map<number, Quad[]>(quads.map(({ texture }) => [texture, []]))
  for (const quad of quads) byTexture.get(quad.texture)?.push(quad)
  const primitives = [...byTexture].map(([texture, group]) => primitiveOf(draft, bone, textures[texture], group))
  return add(draft, "meshes", { name: bone.name, primitives })
}

const leavesOf = ({ layout, cubes, planes, locators }: Bone): Node[] => [
  ...cubes.map(({ name, pivot, rotation }) => nodeAt(name, eulerMatrix(rotation, sub(pivot, layout)))),
  ...planes.map(({ name, origin }) => nodeAt(name, eulerMatrix(ZERO, sub(origin, layout)))),
  ...locators.map(({ name, position, rotation }) => nodeAt(name, eulerMatrix(rotation, position)))
]

export const cuboidToModel = (model: CuboidModel): Model => {
  const { name, forward, bones, textures, clips } = model
  const draft = emptyModel()
  addMaterials(draft, textures)

  const roots: number[] = []
  const childBones = bones.map((): number[] => [])
  for (const [index, { parent }] of bones.entries()) (parent === undefined ? roots : childBones[parent]).push(index)

  // The bones come first, so that a bone's node has the bone's index.
  const leaves: Node[] = []
  const buried = buriedSides(model)
  for (const [index, bone] of bones.entries()) {
    const cubeQuads = bone.cubes.flatMap((cube) =>
      SIDES.flatMap((side) => {
        const face = cube.faces[side]
        return face && !buried.get(cube)?.has(side) ? [cubeQuad(cube, side, face)] : []
      })
    )
    const quads = cubeQuads.concat(bone.planes.flatMap(planeQuads))
    const children = childBones[index].concat(leavesOf(bone).map((leaf) => bones.length + leaves.push(leaf) - 1))
    add(draft, "nodes", {
      ...nodeAt(bone.name, bone.rest),
      ...(children.length > 0 && { children }),
      ...(quads.length > 0 && { mesh: addMesh(draft, textures, bone, quads) })
    })
  }
  for (const leaf of leaves) add(draft, "nodes", leaf)
  draft.json.scene = add(draft, "scenes", {
    name,
    ...(roots.length > 0 && { nodes: roots }),
    extras: { ashfoxForward: forward }
  })

  // glTF has no animation without a channel.
  for (const clip of clips) if (clip.tracks.length > 0) add(draft, "animations", animationOf(draft, bones, clip))
  return draft
}
