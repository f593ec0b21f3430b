import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js"
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js"
import type { Scene } from "@babylonjs/core/scene.js"
import type { Engine } from "../bind.ts"
import type { Graph } from "../graph.ts"
import { createAnimationGroup } from "./animations.ts"
import { beforeDraw } from "./batch.ts"
import { EXTENSIONS } from "./extensions.ts"
import { loadOriginal } from "./load.ts"
import { createSpriteView } from "./sprite.ts"

export interface ClockOptions {
  /** By default time follows `scene.render()`. With `false`, call `update` in every frame. */
  readonly autoUpdate?: boolean
}

/** As the scene's own animations count time: at most a second a frame, or a fixed step if it asks for one. */
const frameSeconds = (scene: Scene): number => {
  if (!scene.animationsEnabled) return 0
  const milliseconds = scene.useConstantAnimationDeltaTime ? 16 : Math.min(scene.getEngine().getDeltaTime(), 1000)
  return (milliseconds / 1000) * scene.animationTimeScale
}

const graphOf = (scene: Scene, { autoUpdate = true }: ClockOptions): Graph<TransformNode> => ({
  get mirrored() {
    return !scene.useRightHandedSystem
  },
  eulerOrder: "YXZ",
  group: (name) => new TransformNode(name, scene),
  setParent: (child, parent) => {
    child.parent = parent
  },
  // Lights and cameras are among them, and have a `parent` like any other.
  childrenOf: (node) => node.getChildren(),
  setScale: (node, x, y, z) => void node.scaling.set(x, y, z),
  remove: (group) => void (group.isDisposed() || group.dispose()),
  animate: createAnimationGroup,
  removeAnimation: (group) => group.dispose(),
  beforeDraw,
  onRemoved: (group, listener) => void group.onDisposeObservable.addOnce(listener),
  onFrame: (tick) => {
    const observer = autoUpdate ? scene.onBeforeAnimationsObservable.add(() => tick(frameSeconds(scene))) : null
    return () => scene.onBeforeAnimationsObservable.remove(observer)
  }
})

export const babylonEngine = (
  scene: Scene,
  options: ClockOptions = {}
): Engine<TransformNode, Mesh, Texture, StandardMaterial> => ({
  graph: graphOf(scene, options),
  extensions: Object.keys(EXTENSIONS),
  load: async (source) => ({ ...(await loadOriginal(source, scene)), graph: graphOf(scene, options) }),
  createSpriteView: (image, billboard) => createSpriteView(image, billboard, scene)
})
