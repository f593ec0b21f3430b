import type { SpriteAsset } from "../../domain/pack/manifest.ts"
import { decodeBitmap } from "./bitmap.ts"
import { unreadable } from "./errors.ts"
import { type Graph, removeRoot } from "./graph.ts"
import type { Shared } from "./shared.ts"

export interface SpriteOptions {
  /** `false` gives a flat picture that turns with its root. By default it faces the camera. */
  readonly billboard?: boolean
  /** The point that lies at the root, from `[0, 0]` at the bottom left to `[1, 1]`. By default the centre. */
  readonly anchor?: readonly [x: number, y: number]
}

export interface SpriteImage {
  readonly asset: Pick<SpriteAsset, "id" | "width" | "height" | "pixelsPerUnit" | "filter">
  /** Bottom row first, as both engines' texture coordinates expect. */
  readonly bitmap: ImageBitmap
  dispose(): void
}

/** An engine's picture of one unit square. */
export interface SpriteView<Node, Texture, Material> {
  readonly object: Node
  readonly texture: Texture
  readonly material: Material
  /** Puts another image into the same texture object. */
  show(image: SpriteImage): void
  dispose(): void
}

export type CreateSpriteView<Node, Texture, Material> = (
  image: SpriteImage,
  options: Required<SpriteOptions>
) => SpriteView<Node, Texture, Material>

export interface SpriteInstance<Node, Texture, Material> {
  /** The game's to move, turn and scale. */
  readonly root: Node
  /** This instance's own, over pixels that all instances share. */
  readonly texture: Texture
  readonly material: Material
  /** In units: pixels over `pixelsPerUnit`. */
  readonly width: number
  readonly height: number
  dispose(): void
}

export const loadSpriteImage = async (asset: SpriteImage["asset"], bytes: Uint8Array): Promise<SpriteImage> => {
  const bitmap = await decodeBitmap(bytes, { flipY: true }).catch((cause) => {
    throw unreadable(`The sprite "${asset.id}"`, cause)
  })
  return { asset, bitmap, dispose: () => bitmap.close() }
}

export const createSprite = <Node, Texture, Material>(
  graph: Graph<Node>,
  createView: CreateSpriteView<Node, Texture, Material>,
  image: Shared<SpriteImage>,
  { billboard = true, anchor = [0.5, 0.5] }: SpriteOptions = {}
): SpriteInstance<Node, Texture, Material> => {
  const root = graph.group(image.current.asset.id)
  const view = createView(image.current, { billboard, anchor })
  const units = (side: "width" | "height"): number => image.current.asset[side] / image.current.asset.pixelsPerUnit
  const resize = (): void => graph.setScale(view.object, units("width"), units("height"), 1)
  let alive = true
  const dispose = (): void => {
    if (!alive) return
    alive = false
    view.dispose()
    removeRoot(graph, root)
    release()
  }
  const release = image.hold({
    dispose,
    swap: () => {
      view.show(image.current)
      resize()
    }
  })
  graph.setParent(view.object, root)
  graph.onRemoved?.(root, dispose)
  resize()
  return {
    root,
    texture: view.texture,
    material: view.material,
    get width() {
      return units("width")
    },
    get height() {
      return units("height")
    },
    dispose
  }
}
