/** Render extraction: a scene as flat lists of what to draw, and where. */
import type { Outcome } from "../../base/diagnostic/diagnostic.ts"
import { compose, type Mat4, multiply, NO_ROTATION, normalizeQuat, ONE, ZERO } from "../../base/math/matrix.ts"
import type { LogicalPath } from "../../base/path/logical.ts"
import { type ExpandedScene, expandScene } from "./expand.ts"
import type { Camera, DataMap, Documents, Environment, Light, Material, MeshUse, Scene, SkinUse } from "./formats.ts"
import { resolveMaterial, resolveProfile } from "./inherit.ts"

export interface Placed {
  /** Into `nodes`. */
  readonly node: number
  /** At rest. */
  readonly world: Mat4
  /** `false` also where a node above it is hidden. Hidden things are listed, since a game may show them. */
  readonly visible: boolean
}

export interface ExtractedScene extends ExpandedScene {
  /** As in glTF, a skinned mesh follows its joints and not `world`. */
  readonly draws: readonly (Placed & { readonly mesh: MeshUse; readonly skin?: SkinUse })[]
  readonly models: readonly (Placed & { readonly model: LogicalPath })[]
  readonly lights: readonly (Placed & { readonly light: Light })[]
  readonly cameras: readonly (Placed & { readonly camera: Camera })[]
  /** Each that a draw uses, with its `base` worked in. */
  readonly materials: ReadonlyMap<LogicalPath, Material>
  readonly environment?: Environment
  /** The values of the scene's profile, with its `base` worked in. */
  readonly profile?: DataMap
}

/**
 * Unfolds a scene into flat lists of what to draw and where, for a renderer of your own. `entry` is a scene or a
 * prefab, and `documents` holds it and all that it reaches.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { extractScene, parseDocument } from "ashfox"
 *
 * const path = "@assets/lamp.prefab.yaml"
 * const { document } = parseDocument(readFileSync("lamp.prefab.yaml"), "prefab").value!
 * const { value: scene } = extractScene(new Map([[path, document]]), path)
 * console.log(scene?.lights.map(({ light }) => light.kind)) // => ["point"]
 * ```
 */
export const extractScene = (documents: Documents, entry: LogicalPath): Outcome<ExtractedScene> => {
  const { value: expanded, diagnostics } = expandScene(documents, entry)
  if (!expanded) return { value: undefined, diagnostics }
  const { nodes } = expanded
  const places: Placed[] = []
  for (const [node, { parent, translation = ZERO, rotation, scale = ONE, visible }] of nodes.entries()) {
    const local = compose({ translation, rotation: rotation ? normalizeQuat(rotation) : NO_ROTATION, scale })
    const above = parent < 0 ? undefined : places[parent]
    const world = above ? multiply(above.world, local) : local
    places.push({ node, world, visible: visible !== false && above?.visible !== false })
  }
  const draws = nodes.flatMap(({ mesh, skin }, at) => (mesh ? [{ ...places[at], mesh, ...(skin && { skin }) }] : []))
  const used = new Set(draws.flatMap(({ mesh }) => mesh.materials ?? []).filter((path) => path !== null))
  const { environment, profile } = (documents.get(entry)?.value ?? {}) as Partial<Scene>
  const value: ExtractedScene = {
    ...expanded,
    draws,
    models: nodes.flatMap(({ model }, at) => (model ? [{ ...places[at], model }] : [])),
    lights: nodes.flatMap(({ light }, at) => (light ? [{ ...places[at], light }] : [])),
    cameras: nodes.flatMap(({ camera }, at) => (camera ? [{ ...places[at], camera }] : [])),
    materials: new Map([...used].map((path) => [path, resolveMaterial(documents, path)])),
    environment: environment ? (documents.get(environment)?.value as Environment | undefined) : undefined,
    profile: profile ? resolveProfile(documents, profile) : undefined
  }
  return { value, diagnostics }
}
