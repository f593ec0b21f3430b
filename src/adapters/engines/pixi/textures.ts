/** Images on the GPU, and textures that stay the same objects through every edit. */

import { getResolutionOfUrl, ImageSource, Rectangle, Texture, type TextureOptions } from "pixi.js"
import type { SpriteAsset } from "../../../domain/deliveries/pack/manifest.ts"
import { unreadable } from "../errors.ts"
import { withColorCleared } from "../flat/color-key.ts"
import type { Recipe } from "../flat/holdings.ts"
import type { FlatPack } from "../flat/pack.ts"

/** Pixi takes `@2x` in a name to halve an image's size. A folder's name counts too, as it does in a URL. */
export const densityOf = (id: string): number => getResolutionOfUrl(id)

interface SourceOptions {
  readonly resolution: number
  readonly scaleMode?: SpriteAsset["filter"]
  /** For a page that is not shared with sprites, since its user changes and destroys what it is given. */
  readonly owner?: string
  readonly isPremultiplied?: boolean
  readonly colorKey?: string
}

/** The image that a sprite lies in, which is one for all sprites of an atlas page. */
export const sourceOf = (pack: FlatPack, sprite: SpriteAsset, options: SourceOptions): Recipe<ImageSource> => {
  const id = sprite.atlas ?? sprite.id
  const { resolution, scaleMode = sprite.filter, owner, isPremultiplied = false, colorKey } = options
  const create = () => {
    let source: ImageSource | undefined
    const load = async (): Promise<ImageSource> => {
      const blob = new Blob([await pack.bytes(id)])
      const bitmap = await createImageBitmap(blob, isPremultiplied ? { premultiplyAlpha: "none" } : {}).catch((cause) =>
        Promise.reject(unreadable(`The image "${id}"`, cause))
      )
      const resource = colorKey ? await createImageBitmap(withColorCleared(bitmap, colorKey)) : bitmap
      if (resource !== bitmap) bitmap.close()
      const alphaMode = isPremultiplied ? "premultiplied-alpha" : "premultiply-alpha-on-upload"
      if (!source || source.destroyed)
        source = new ImageSource({ resource, resolution, scaleMode, alphaMode, label: id })
      else replacePixels(source, resource)
      return source
    }
    const free = (): void => {
      const bitmap = source?.resource
      source?.destroy()
      if (bitmap instanceof ImageBitmap) bitmap.close()
    }
    return { load, free }
  }
  return { key: JSON.stringify(["source", id, resolution, scaleMode, owner, isPremultiplied, colorKey]), id, create }
}

export const replacePixels = (source: ImageSource, resource: ImageSource["resource"]): void => {
  const before = source.resource
  source.resource = resource
  source.update()
  if (before instanceof ImageBitmap) before.close()
}

export const rectangleOf = (part: { x: number; y: number; width: number; height: number }, resolution = 1) =>
  new Rectangle(part.x / resolution, part.y / resolution, part.width / resolution, part.height / resolution)

type Shape = Pick<TextureOptions, "source" | "frame" | "orig" | "trim" | "rotate" | "defaultAnchor" | "defaultBorders">

/** Gives a texture another place. Pixi declares most of these fields as read-only, though it reads them afresh. */
const reshape = (texture: Texture, { source, frame, orig, trim, rotate = 0, ...defaults }: Shape): void => {
  if (source && source !== texture.source) texture.source = source
  if (frame) texture.frame.copyFrom(frame)
  const { defaultAnchor, defaultBorders } = defaults
  Object.assign(texture, { noFrame: !frame, orig: orig ?? texture.frame, trim, rotate, defaultAnchor, defaultBorders })
  texture.update()
}

/** One asset's textures by name. One that an edit has dropped lasts with the rest, since something may still show it. */
export class TextureSet {
  private readonly textures = new Map<string, Texture>()

  put(label: string, shape: Shape): Texture {
    const known = this.textures.get(label)
    const texture = known && !known.destroyed ? known : new Texture({ label })
    this.textures.set(label, texture)
    reshape(texture, shape)
    return texture
  }

  /** Takes over the shape of a texture that Pixi's own parser has made, and destroys that one. */
  adopt(label: string, made: Texture): Texture {
    const { source, frame, orig, trim, rotate, defaultAnchor, defaultBorders } = made
    made.destroy()
    return this.put(label, { source, frame, orig, trim, rotate, defaultAnchor, defaultBorders })
  }

  destroy(): void {
    for (const texture of this.textures.values()) texture.destroy()
  }
}
