/** Numbers as Minecraft's files hold them. */
import { type Vec3, vec3At } from "../../base/math/matrix.ts"

/** Six decimals are more than the game's 32-bit floats keep, and hide the noise of our matrices. */
export const tidy = (value: number): number => Math.round(value * 1e6) / 1e6 + 0

export const tidyVec = (vector: Vec3): Vec3 => vec3At(vector.map(tidy))

export const isZero = (vector: Vec3): boolean => vector.every((part) => tidy(part) === 0)
