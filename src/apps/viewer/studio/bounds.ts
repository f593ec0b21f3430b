import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"

export interface Bounds {
  readonly min: Vector3
  readonly max: Vector3
}

/** Of the meshes as they are posed now. Where there is nothing to measure, a metre's cube. */
export const boundsOf = (meshes: readonly Mesh[]): Bounds => {
  const [min, max] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)]
  for (const node of meshes[0]?.getScene().transformNodes ?? []) node.computeWorldMatrix(true)
  for (const mesh of meshes) {
    if (!mesh.isEnabled() || mesh.getTotalVertices() === 0) continue
    mesh.computeWorldMatrix(true)
    mesh.skeleton?.prepare(true)
    if (!mesh.hasThinInstances) mesh.refreshBoundingInfo({ applySkeleton: true, applyMorph: true })
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox
    min.minimizeInPlace(minimumWorld)
    max.maximizeInPlace(maximumWorld)
  }
  const span = Vector3.Distance(min, max)
  return span > 0 && span < Infinity ? { min, max } : { min: new Vector3(-0.5, 0, -0.5), max: new Vector3(0.5, 1, 0.5) }
}
