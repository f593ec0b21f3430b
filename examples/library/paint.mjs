// Paints four seamless texture sets into the folder that is named, or else into ./painted.
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { PNG } from "pngjs"

const SIDE = 512

const wrap = (value, period) => ((value % period) + period) % period
const clamp = (value) => Math.max(0, Math.min(1, value))
const mix = (from, to, share) => from + (to - from) * share
const blend = (from, to, share) => from.map((channel, at) => mix(channel, to[at], clamp(share)))
const shade = (color, factor) => color.map((channel) => channel * factor)
const ease = (share) => share * share * (3 - 2 * share)

/** The same number from 0 to 1 for the same cell. */
const chance = (column, row, seed) => {
  let bits = Math.imul(column + 1, 0x27d4eb2d) ^ Math.imul(row + 1, 0x165667b1) ^ Math.imul(seed, 0x2c1b3c6d)
  for (const factor of [0x297a2d39, 0x5bd1e995]) bits = Math.imul(bits ^ (bits >>> 15), factor)
  return (bits >>> 0) / 2 ** 32
}

/** Three octaves of value noise, on lattices that wrap round. */
const noise = (u, v, across, down, seed) =>
  [1, 2, 4].reduce((sum, octave) => {
    const [columns, rows] = [across * octave, down * octave]
    const [column, row] = [Math.floor(u * columns), Math.floor(v * rows)]
    const at = (right, below) => chance(wrap(column + right, columns), wrap(row + below, rows), seed + octave)
    const [x, y] = [ease(u * columns - column), ease(v * rows - row)]
    return sum + mix(mix(at(0, 0), at(1, 0), x), mix(at(0, 1), at(1, 1), x), y) / octave / 1.75
  }, 0)

/** Blocks in courses, each course moved on by `stagger` blocks. `x` and `y` are distances from the nearest joints. */
const bond = (u, v, columns, rows, stagger) => {
  const row = Math.floor(v * rows)
  const along = u * columns + row * stagger
  const inside = (place) => Math.min(wrap(place, 1), 1 - wrap(place, 1))
  const [x, y] = [inside(along) / columns, inside(v * rows) / rows]
  return { x, y, edge: Math.min(x, y), tone: chance(wrap(Math.floor(along), columns), row, 7) }
}

const SURFACES = {
  brick: (u, v) => {
    const { edge, tone } = bond(u, v, 4, 10, 0.5)
    const grit = noise(u, v, 32, 32, 1)
    const face = clamp((edge - 0.003 - grit * 0.004) * 200)
    const clay = shade(blend([140, 62, 44], [192, 108, 72], tone), 0.8 + grit * 0.4)
    return { color: blend([176, 166, 150], clay, face), height: face * 2.5 + grit, roughness: 0.9 }
  },
  flagstone: (u, v) => {
    const { edge, tone } = bond(u, v, 3, 4, 0.5)
    const [grit, stain] = [noise(u, v, 24, 24, 11), noise(u, v, 4, 4, 21)]
    const face = ease(clamp((edge - grit * 0.009) * 110))
    const stone = shade(blend([128, 130, 130], [172, 164, 148], tone * 0.6 + stain * 0.4), 0.85 + grit * 0.3)
    return { color: blend([70, 84, 50], stone, face), height: face * 3 + grit * 1.5 + stain * 5, roughness: 0.8 }
  },
  planks: (u, v) => {
    const { edge, tone } = bond(u, v, 1, 8, 0.375)
    const grain = noise(wrap(u + tone, 1), v, 3, 64, 31)
    const face = clamp((edge - 0.001) * 300)
    const wood = blend([116, 74, 40], [198, 148, 92], grain * 0.65 + tone * 0.35)
    return { color: blend([44, 28, 18], wood, face), height: face * 2 + grain * 0.7, roughness: 0.5 + grain * 0.25 }
  },
  copper: (u, v) => {
    const { x, y, edge, tone } = bond(u, v, 2, 4, 0.5)
    const [dents, damp] = [noise(u, v, 12, 12, 41), noise(u, v, 8, 8, 51)]
    const rivet = Math.sqrt(clamp(1 - ((x - 0.035) ** 2 + (y - 0.035) ** 2) / 0.013 ** 2))
    const patina = clamp((damp - 0.45 - edge * 7) * 6)
    return {
      color: blend(blend([214, 132, 92], [240, 166, 122], tone), [84, 158, 140], patina),
      height: clamp(edge * 200) * 2 + rivet * 5 + dents * 1.5,
      roughness: mix(0.28 + dents * 0.14, 0.85, patina),
      metal: 1 - patina
    }
  }
}

const folder = process.argv[2] ?? fileURLToPath(new URL("painted", import.meta.url))
mkdirSync(folder, { recursive: true })
for (const [name, surface] of Object.entries(SURFACES)) {
  const texels = Array.from({ length: SIDE * SIDE }, (_, at) =>
    surface(((at % SIDE) + 0.5) / SIDE, (Math.floor(at / SIDE) + 0.5) / SIDE)
  )
  const heightAt = (x, y) => texels[wrap(y, SIDE) * SIDE + wrap(x, SIDE)].height
  const maps = {
    albedo: ({ color }) => color,
    orm: ({ roughness, metal = 0 }) => shade([1, roughness, metal], 255),
    // OpenGL's convention: green points up the image.
    normal: (_, x, y) => {
      const normal = [heightAt(x - 1, y) - heightAt(x + 1, y), heightAt(x, y + 1) - heightAt(x, y - 1), 2]
      return normal.map((part) => 127.5 * (1 + part / Math.hypot(...normal)))
    }
  }
  for (const [map, colorOf] of Object.entries(maps)) {
    const data = new Uint8ClampedArray(SIDE * SIDE * 4).fill(255)
    for (const [at, texel] of texels.entries()) data.set(colorOf(texel, at % SIDE, Math.floor(at / SIDE)), at * 4)
    const png = PNG.sync.write({ width: SIDE, height: SIDE, data: Buffer.from(data.buffer) }, { filterType: 4 })
    writeFileSync(join(folder, `${name}_${map}.png`), png)
  }
}
