import { acos, asin, atan2, clamp, cosDegrees, exp, log, pow, sinDegrees } from "../math/portable.ts"

const DEGREES = 180 / Math.PI

const shortestTurn = (degrees: number): number => degrees - 360 * Math.floor((degrees + 180) / 360)

const signedPower = (base: number, exponent: number): number =>
  base < 0 && Number.isInteger(exponent) ? pow(-base, exponent) * (exponent % 2 === 0 ? 1 : -1) : pow(base, exponent)

/** Angles are in degrees. The random functions are absent, since a build must repeat. */
export const MOLANG_FUNCTIONS = new Map<string, (...values: number[]) => number>([
  ["math.abs", Math.abs],
  ["math.acos", (x) => acos(x) * DEGREES],
  ["math.asin", (x) => asin(x) * DEGREES],
  ["math.atan", (x) => atan2(x, 1) * DEGREES],
  ["math.atan2", (y, x) => atan2(y, x) * DEGREES],
  ["math.ceil", Math.ceil],
  ["math.clamp", clamp],
  ["math.copy_sign", (x, sign) => (sign < 0 ? -Math.abs(x) : Math.abs(x))],
  ["math.cos", cosDegrees],
  ["math.exp", exp],
  ["math.floor", Math.floor],
  ["math.hermite_blend", (t) => t * t * (3 - 2 * t)],
  ["math.inverse_lerp", (from, to, x) => (x - from) / (to - from)],
  ["math.lerp", (from, to, share) => from + (to - from) * share],
  ["math.lerprotate", (from, to, share) => from + shortestTurn(to - from) * share],
  ["math.ln", log],
  ["math.max", Math.max],
  ["math.min", Math.min],
  ["math.min_angle", shortestTurn],
  ["math.mod", (x, divisor) => x % divisor],
  ["math.pow", signedPower],
  ["math.round", Math.round],
  ["math.sign", Math.sign],
  ["math.sin", sinDegrees],
  ["math.sqrt", Math.sqrt],
  ["math.trunc", Math.trunc]
])
