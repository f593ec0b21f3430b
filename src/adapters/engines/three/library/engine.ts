import { type AnimationAction, CapsuleGeometry, Mesh, MeshBasicMaterial, type Object3D, type Texture } from "three"
import type { LibraryEngine } from "../../library/engine.ts"
import { threeEngine } from "../engine.ts"
import { createActions } from "./actions.ts"
import { createMaterial, createTexture, type LibraryMaterial } from "./material.ts"

/** Without a scene, the game adds each character's root itself. */
export const threeLibraryEngine = (
  scene: Object3D | undefined
): LibraryEngine<Object3D, Mesh, Texture, LibraryMaterial, AnimationAction> => ({
  ...threeEngine,
  createTexture,
  createMaterial,
  createGroups: createActions,
  createPlaceholder: () => {
    const geometry = new CapsuleGeometry(0.15, 0.7).translate(0, 0.5, 0)
    const material = new MeshBasicMaterial({ color: 0x999999, transparent: true, opacity: 0.5, depthWrite: false })
    const object = Object.assign(new Mesh(geometry, material), { name: "placeholder" })
    const dispose = (): void => {
      object.removeFromParent()
      geometry.dispose()
      material.dispose()
    }
    return { object, dispose }
  },
  place: (root, x, y, z) => {
    root.position.set(x, y, z)
    scene?.add(root)
  },
  paint: (name, material) => {
    const meshes = scene?.getObjectsByProperty("name", name).filter((object) => object instanceof Mesh) ?? []
    for (const mesh of meshes) mesh.material = material
    return meshes.length
  }
})
