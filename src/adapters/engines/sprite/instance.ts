import { disposed } from "../errors.ts"
import { type Graph, removeRoot } from "../graph.ts"
import type { Shared } from "../shared.ts"
import { type Crop, cropOf, type SpriteImage } from "./image.ts"
import { type PlaySpriteOptions, SheetPlayer, type SliceKey } from "./sheet.ts"

export interface SpriteOptions {
  /** `false` gives a flat picture that turns with its root. By default it faces the camera. */
  readonly billboard?: boolean
  /** The point that lies at the root, from `[0, 0]` at the bottom left to `[1, 1]`. By default the centre. */
  readonly anchor?: readonly [x: number, y: number]
}

/** An engine's picture of one unit square. */
export interface SpriteView<Node, Texture, Material> {
  readonly object: Node
  readonly texture: Texture
  readonly material: Material
  /** Puts another image into the same texture object. */
  show(image: SpriteImage): void
  crop(part: Crop): void
  /** Puts this point of the square at the origin. It may lie outside. */
  anchor(x: number, y: number): void
  dispose(): void
}

export type CreateSpriteView<Node, Texture, Material> = (
  image: SpriteImage,
  billboard: boolean
) => SpriteView<Node, Texture, Material>

export interface SpriteInstance<Node, Texture, Material> {
  /** The game's to move, turn and scale. */
  readonly root: Node
  /** This instance's own, over pixels that all instances share. */
  readonly texture: Texture
  /** Unlit and alpha-blended. It is this instance's own, so a tint leaves other sprites alone. */
  readonly material: Material
  /** In units: the source's pixels over `pixelsPerUnit`, whether or not the image is scaled or trimmed. */
  readonly width: number
  readonly height: number

  /** 1 for a sprite that is not a sheet. */
  readonly frameCount: number
  /** The names of a sheet's animations, which `play` takes. */
  readonly tags: readonly string[]
  /** The frame that shows, from 0. Setting it stops the animation. */
  frame: number
  readonly playing: boolean
  /** The tag that is playing. */
  readonly tag: string | undefined
  /** Plays a tag, or else every frame. One that is already looping runs on. */
  play(tag?: string, options?: PlaySpriteOptions): void
  /** Stays on the frame that shows. */
  stop(): void
  /** A named rectangle as it is on the frame that shows, or nothing where that frame lacks it. */
  slice(name: string): SliceKey | undefined
  /** Moves time on. A binding's `update` does this for all of its sprites. */
  update(seconds: number): void

  /** The pixels are freed with the last sprite of this id. */
  dispose(): void
}

export const createSprite = <Node, Texture, Material>(
  graph: Graph<Node>,
  createView: CreateSpriteView<Node, Texture, Material>,
  image: Shared<SpriteImage>,
  { billboard = true, anchor = [0.5, 0.5] }: SpriteOptions = {},
  onDisposed?: () => void
): SpriteInstance<Node, Texture, Material> => {
  const root = graph.group(image.current.asset.id)
  const view = createView(image.current, billboard)
  const units = (side: "width" | "height"): number => image.current.asset[side] / image.current.asset.pixelsPerUnit
  // A trimmed sprite draws only a part of itself, and its anchor is a point of the whole.
  const resize = (): void => {
    const { width, height, pixelsPerUnit, trim: part = { x: 0, y: 0, width, height } } = image.current.asset
    const below = height - part.y - part.height
    graph.setScale(view.object, part.width / pixelsPerUnit, part.height / pixelsPerUnit, 1)
    view.anchor((anchor[0] * width - part.x) / part.width, (anchor[1] * height - below) / part.height)
  }
  const crop = (): void => view.crop(cropOf(image.current, player.frame))
  const player = new SheetPlayer(image.current.asset, crop)
  let alive = true
  const dispose = (): void => {
    if (!alive) return
    alive = false
    leaveFrames?.()
    player.hold(player.frame)
    view.dispose()
    removeRoot(graph, root)
    release()
    onDisposed?.()
  }
  const release = image.hold({
    dispose,
    swap: () => {
      view.show(image.current)
      player.reload(image.current.asset)
      resize()
      crop()
    }
  })
  graph.setParent(view.object, root)
  graph.onRemoved?.(root, dispose)
  const leaveFrames = graph.onFrame?.((seconds) => player.update(seconds))
  resize()
  crop()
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
    get frameCount() {
      return player.frameCount
    },
    get tags() {
      return image.current.asset.tags?.map(({ name }) => name) ?? []
    },
    get frame() {
      return player.frame
    },
    set frame(frame) {
      player.hold(frame)
    },
    get playing() {
      return player.playing
    },
    get tag() {
      return player.tag
    },
    play: (tag, options) => {
      if (!alive) throw disposed(`The sprite "${image.current.asset.id}"`)
      player.play(tag, options)
    },
    stop: () => player.hold(player.frame),
    slice: (name) => player.slice(name),
    update: (seconds) => player.update(seconds),
    dispose
  }
}
