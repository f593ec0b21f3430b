/** A photographer's studio, computed and not downloaded. Metals show only what is around them. */
import { Constants } from "@babylonjs/core/Engines/constants.js"
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js"
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js"
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import { CubeMapToSphericalPolynomialTools } from "@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js"
import { ToHalfFloat } from "@babylonjs/core/Misc/textureTools.js"
import type { Scene } from "@babylonjs/core/scene.js"

const SIDE = 64

/** Round soft boxes. `edge` is the cosine of a box's angular radius. */
const LAMPS = [
  { towards: new Vector3(-0.5, 0.7, 0.6), edge: 0.92, color: [4.2, 4, 3.7] },
  { towards: new Vector3(0.9, 0.25, 0.3), edge: 0.9, color: [1.3, 1.45, 1.7] },
  { towards: new Vector3(0.3, 0.55, -0.8), edge: 0.93, color: [2.8, 2.8, 2.9] },
  { towards: new Vector3(-0.8, 0.15, -0.6), edge: 0.92, color: [1.2, 1.15, 1.1] }
].map((lamp) => ({ ...lamp, towards: lamp.towards.normalize() }))

/** In WebGL's order: +X, -X, +Y, -Y, +Z, -Z. */
const FACES: readonly ((u: number, v: number) => Vector3)[] = [
  (u, v) => new Vector3(1, -v, -u),
  (u, v) => new Vector3(-1, -v, u),
  (u, v) => new Vector3(u, 1, v),
  (u, v) => new Vector3(u, -1, -v),
  (u, v) => new Vector3(u, -v, 1),
  (u, v) => new Vector3(-u, -v, -1)
]

const smoothStep = (from: number, to: number, at: number): number => {
  const share = Math.max(0, Math.min(1, (at - from) / (to - from)))
  return share * share * (3 - 2 * share)
}

const paintFace = (directionAt: (typeof FACES)[number]): Float32Array => {
  const texels = new Float32Array(SIDE * SIDE * 4).fill(1)
  const centred = (index: number): number => (2 * index + 1) / SIDE - 1
  for (let texel = 0; texel < SIDE * SIDE; texel++) {
    const direction = directionAt(centred(texel % SIDE), centred(Math.floor(texel / SIDE))).normalize()
    const walls = 0.2 + 0.2 * smoothStep(-0.15, 0.1, direction.y) + 0.15 * Math.max(0, direction.y)
    texels.fill(walls, texel * 4, texel * 4 + 3)
    for (const { towards, edge, color } of LAMPS) {
      const share = smoothStep(edge - 0.03, edge + 0.03, direction.dot(towards))
      for (const [channel, power] of color.entries()) texels[texel * 4 + channel] += share * power
    }
  }
  return texels
}

export const createEnvironment = (scene: Scene): RawCubeTexture => {
  const faces = FACES.map(paintFace)
  const format = Constants.TEXTUREFORMAT_RGBA
  const halves = faces.map((face) => Uint16Array.from(face, ToHalfFloat))
  // The lamps are so soft that plain mipmaps pass for prefiltered ones.
  const texture = new RawCubeTexture(scene, halves, SIDE, format, Constants.TEXTURETYPE_HALF_FLOAT, true)
  const [right, left, up, down, front, back] = faces
  const sides = { right, left, up, down, front, back }
  texture.gammaSpace = false
  texture.lodGenerationScale = 0.9
  texture.sphericalPolynomial = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial({
    ...sides,
    size: SIDE,
    format,
    type: Constants.TEXTURETYPE_FLOAT,
    gammaSpace: false
  })
  return texture
}
