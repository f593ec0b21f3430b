import {
  DoubleSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  NearestFilter,
  type Object3D,
  PlaneGeometry,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  Texture
} from "three"
import type { CreateSpriteView, SpriteImage } from "../sprite.ts"
import { showBitmap } from "./texture.ts"

export const createSpriteView: CreateSpriteView<Object3D, Texture, SpriteMaterial | MeshBasicMaterial> = (
  image,
  { billboard, anchor: [x, y] }
) => {
  const texture = Object.assign(new Texture(), { name: image.asset.id, colorSpace: SRGBColorSpace })
  const show = ({ asset, bitmap }: SpriteImage): void => {
    // The GPU's texture has a fixed size, so it must go before another image comes.
    texture.dispose()
    const isSmooth = asset.filter !== "nearest"
    texture.magFilter = isSmooth ? LinearFilter : NearestFilter
    texture.minFilter = isSmooth ? LinearMipmapLinearFilter : NearestFilter
    texture.generateMipmaps = isSmooth
    showBitmap(texture, bitmap)
  }
  show(image)
  const look = { map: texture, transparent: true, depthWrite: false, toneMapped: false, side: DoubleSide }
  const object = billboard
    ? new Sprite(new SpriteMaterial(look))
    : new Mesh(new PlaneGeometry().translate(0.5 - x, 0.5 - y, 0), new MeshBasicMaterial(look))
  const { material } = object
  material.forceSinglePass = true
  if (object instanceof Sprite) object.center.set(x, y)
  return {
    object,
    texture,
    material,
    show,
    dispose: () => {
      object.removeFromParent()
      // All of three.js's sprites have one geometry.
      if (!billboard) object.geometry.dispose()
      material.dispose()
      texture.dispose()
    }
  }
}
