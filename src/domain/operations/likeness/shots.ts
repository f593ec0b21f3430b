/** Which pictures of a model are compared: the whole, and close-ups of what is too small to be judged there. */
import { cached, sumOf } from "../../base/collections.ts"
import { type Bounds, touches } from "../../base/math/bounds.ts"
import { IDENTITY } from "../../base/math/matrix.ts"
import type { Primitive } from "../../formats/gltf/json.ts"
import { type Placement, placementsOf } from "../pose/placement.ts"
import { type Pose, poseAt } from "../pose/pose.ts"
import { type Rig, shownNodes } from "../pose/rig.ts"
import { sizeOf } from "../pose/topology.ts"
import { boundsOfPoints, longestSide } from "../pose/vertices.ts"
import { isSeeThrough, type Reduced, type Surface, surfaceOf } from "./surface.ts"
import { testPoseOf } from "./test-pose.ts"

/** Surfaces that are drawn together. The picture is framed on `subject`. */
export interface Stage<R extends Reduced> {
  readonly subject: readonly Surface<R>[]
  /** With these, only the order of layers is compared: a large neighbour need not be exact at a small part's scale. */
  readonly neighbours?: readonly Surface<R>[]
}

export interface Shot<R extends Reduced> {
  readonly pixels: number
  readonly stages: readonly Stage<R>[]
  readonly reduced: readonly R[]
}

/** A mesh under this share of the model's size gets a close-up of its own. */
const SMALL = 1 / 4
/** Under this share, it may fall between the pixels, so its close-up is drawn again with what it touches. */
const TINY = 1 / 16
const CLOSE_UP_PIXELS = 48

/** Beyond the first of each, copies are drawn up to so many triangles. The same goes for neighbours. */
const SPARE_TRIANGLES = 30_000
/** A surface costs about as much as this many triangles, and a close-up as much as `CLOSE_UP_TRIANGLES`. */
const LEAST_TRIANGLES = 32
const CLOSE_UP_TRIANGLES = 4000
/** Nodes and instances let a small file ask for any number of placements. */
const MAX_PLACEMENTS = 20_000

const trianglesOf = ({ source }: Surface): number => Math.max(LEAST_TRIANGLES, source.length / 3)

const drawnPlacements = (rig: Rig, pose: Pose): Placement[] => {
  const seen = new Set<string>()
  const drawn: Placement[] = []
  let [spare, left] = [SPARE_TRIANGLES, MAX_PLACEMENTS]
  for (const placement of placementsOf(rig, pose, shownNodes(rig))) {
    if (left-- === 0) break
    const { corners, elements } = sizeOf(rig.model.json, placement.primitive)
    const shape = `${placement.primitive.attributes.POSITION} ${placement.primitive.indices}`
    const cost = seen.has(shape) ? Math.max(LEAST_TRIANGLES, elements) : 0
    if (corners < 3 || cost > spare) continue
    spare -= cost
    seen.add(shape)
    drawn.push(placement)
  }
  return drawn
}

export const shotsOf = <R extends Reduced>(rig: Rig, reduced: ReadonlyMap<Primitive, R>, pixels: number) => {
  const primitives = new Map<Surface<R>, Primitive>()
  const place = (placement: Placement): Surface<R> => {
    const surface = surfaceOf(rig, placement, reduced.get(placement.primitive))
    primitives.set(surface, placement.primitive)
    return surface
  }
  /** Glass and leaves are drawn as if solid, so what lies behind them is drawn once more without them. */
  const stagesOf = (subject: readonly Surface<R>[]): Stage<R>[] => {
    const solid = subject.filter((surface) => !isSeeThrough(rig, primitives.get(surface) as Primitive))
    return solid.length < subject.length ? [{ subject }, { subject: solid }] : [{ subject }]
  }
  const reducedIn = ({ subject, neighbours = [] }: Stage<R>): R[] =>
    [...subject, ...neighbours].flatMap((surface) => surface.reduced ?? [])
  const shot = (size: number, all: readonly Stage<R>[]): Shot<R> => {
    const stages = all.filter((stage) => reducedIn(stage).length > 0)
    return { pixels: size, stages, reduced: [...new Set(stages.flatMap(reducedIn))] }
  }

  const placements = drawnPlacements(rig, poseAt(rig))
  const atRest = placements.map(place)
  const pose = testPoseOf(rig)
  const whole = shot(pixels, [...stagesOf(atRest), ...(pose ? stagesOf(drawnPlacements(rig, pose).map(place)) : [])])

  const byNode = new Map<number, Surface<R>[]>()
  for (const [at, { node, primitive }] of placements.entries()) {
    const surfaces = cached(byNode, node, () => [])
    // The first instance stands for the others.
    if (primitives.get(surfaces[0]) !== primitive) surfaces.push(atRest[at])
    else byNode.set(-1 - at, [atRest[at]])
  }
  const parts = [...byNode].map(([node, surfaces]) => {
    const bounds = boundsOfPoints(surfaces.map(({ positions }) => positions)) as Bounds
    return { surfaces, bounds, extent: longestSide(bounds), isSkinned: rig.nodes[node]?.skin !== undefined }
  })
  const corners = parts.map(({ bounds }) => Float32Array.of(...bounds.min, ...bounds.max))
  const extent = parts.length > 0 ? longestSide(boundsOfPoints(corners) as Bounds) : 0

  const closeUps: Shot<R>[] = []
  const judged = new Set<R | undefined>([undefined])
  const judge = (surfaces: readonly Surface<R>[], needsCloseUp: boolean): void => {
    if (surfaces.every((surface) => judged.has(surface.reduced))) return
    for (const surface of surfaces) judged.add(surface.reduced)
    if (needsCloseUp) closeUps.push(shot(CLOSE_UP_PIXELS, stagesOf(surfaces)))
  }
  for (const part of parts) if (part.extent > 0) judge(part.surfaces, !part.isSkinned && part.extent < SMALL * extent)
  // Meshes of other scenes, hidden ones, and those that only a game will place.
  for (const mesh of rig.model.json.meshes ?? []) {
    const unseen = mesh.primitives.filter((primitive) => !judged.has(reduced.get(primitive)))
    const surfaces = unseen.map((primitive) => place({ node: -1, primitive, matrix: IDENTITY, weights: [] }))
    judge(surfaces, false)
    if (surfaces.length > 0) closeUps.push(shot(pixels, stagesOf(surfaces)))
  }

  let spare = SPARE_TRIANGLES + sumOf(atRest, trianglesOf)
  for (const part of parts) {
    if (spare < CLOSE_UP_TRIANGLES) break
    if (!(part.extent > 0 && part.extent < TINY * extent)) continue
    spare -= parts.length / 16
    const near = parts.filter((other) => other !== part && touches(part.bounds, other.bounds, part.extent / 8))
    const stage = { subject: part.surfaces, neighbours: near.flatMap(({ surfaces }) => surfaces) }
    const cost = CLOSE_UP_TRIANGLES + sumOf([...stage.subject, ...stage.neighbours], trianglesOf)
    if (near.length === 0 || cost > spare || reducedIn(stage).length === 0) continue
    spare -= cost
    closeUps.push(shot(CLOSE_UP_PIXELS, [stage]))
  }
  return { shots: [...closeUps, whole], atRest }
}
