/** What one model is like: enough to tell a character from a level, and to find a level's materials. */
import type { Outcome } from "../../../base/diagnostic/diagnostic.ts"
import { attempt } from "../../../base/diagnostic/refusal.ts"
import type { Bounds } from "../../../base/math/bounds.ts"
import { sub, type Vec3, vec3At } from "../../../base/math/matrix.ts"
import { jointsOf } from "../../../formats/gltf/match-nodes.ts"
import type { Model } from "../../../formats/gltf/model.ts"
import { limitVertices, placementsOf } from "../../../operations/pose/placement.ts"
import { poseAt } from "../../../operations/pose/pose.ts"
import { rigOf, shownNodes, subtreeOf } from "../../../operations/pose/rig.ts"
import { animatedNodes } from "../../../operations/pose/skeleton.ts"
import { boundsOfPoints, poseVertices } from "../../../operations/pose/vertices.ts"
import { type FoundMaterial, findMaterials } from "./surfaces/level-materials.ts"
import { areaOf, type Surface } from "./surfaces/repeats.ts"

export interface ModelSurvey {
  readonly triangles: number
  /** At rest. Nothing for a model that draws nothing. */
  readonly bounds?: Bounds
  /** Of the joints of its skins, at rest. */
  readonly jointBounds?: Bounds
  /** Shares of its surface: what joints carry, and what clips move. */
  readonly skinned: number
  readonly animated: number
  readonly clips: readonly string[]
  /** The names of the nodes that its clips move. */
  readonly targets: readonly string[]
  /** Empty where there are too many for a character. */
  readonly nodeNames: readonly string[]
  readonly materials: readonly FoundMaterial[]
}

const MAX_VERTICES = 50_000_000
const MAX_CHARACTER_NODES = 1000

export const extentOf = (bounds: Bounds | undefined): Vec3 => (bounds ? sub(bounds.max, bounds.min) : [0, 0, 0])

export const surveyModel = (model: Model): Outcome<ModelSurvey> =>
  attempt(() => {
    const rig = rigOf(model)
    const pose = poseAt(rig)
    const shown = shownNodes(rig)
    limitVertices(rig, shown, MAX_VERTICES)
    const [joints, targets] = [jointsOf(model.json), animatedNodes(model.json)]
    const [carried, moved] = [joints, targets].map((roots) => new Set(subtreeOf(rig, roots)))
    const surfaces: Surface[] = []
    const areas = { all: 0, skinned: 0, animated: 0 }
    for (const placement of placementsOf(rig, pose, shown)) {
      const { primitive, node, joints: skin } = placement
      const surface = { primitive, topology: rig.topology(primitive), ...poseVertices(rig, placement) }
      if (surface.topology.corners !== 3) continue
      surfaces.push(surface)
      const area = areaOf(surface)
      areas.all += area
      if (skin || carried.has(node)) areas.skinned += area
      if (moved.has(node)) areas.animated += area
    }
    const bounds = boundsOfPoints(surfaces.map(({ positions }) => positions))
    const jointPoints = Float32Array.from([...joints].flatMap((joint) => vec3At(pose.world[joint], 12)))
    return {
      triangles: surfaces.reduce((sum, { topology }) => sum + topology.indices.length / 3, 0),
      ...(bounds && { bounds }),
      ...(joints.size > 0 && { jointBounds: boundsOfPoints([jointPoints]) }),
      skinned: areas.skinned / (areas.all || 1),
      animated: areas.animated / (areas.all || 1),
      clips: (model.json.animations ?? []).map(({ name = "" }) => name),
      targets: [...targets].map((node) => rig.nodes[node].name ?? ""),
      nodeNames: rig.nodes.length > MAX_CHARACTER_NODES ? [] : rig.nodes.flatMap(({ name }) => name ?? []),
      materials: findMaterials(rig, surfaces)
    }
  })
