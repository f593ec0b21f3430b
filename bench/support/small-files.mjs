import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { encodePng, encodeWav } from "ashfox"

const randomFrom = (seed) => {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    return state >>> 8
  }
}

/** 32×32 in 16 colours. */
export const spriteOf = (seed) => {
  const random = randomFrom(seed)
  const palette = Array.from({ length: 16 }, () => random() | 0xff000000)
  const pixels = Uint32Array.from({ length: 32 * 32 }, () => palette[(random() >> 8) % 16])
  return encodePng({ width: 32, height: 32, pixels: new Uint8Array(pixels.buffer) })
}

/** A tenth of a second of noise at 22 kHz. */
const soundOf = (seed) => {
  const random = randomFrom(seed)
  const samples = Float32Array.from({ length: 2205 }, () => ((random() >> 10) - 8192) / 32768)
  return encodeWav({ sampleRate: 22050, channels: [samples], format: "pcm16" })
}

/** Distinct files, four sprites to each sound, a hundred to a folder. */
export const writeSmallFiles = (root, count) => {
  for (let at = 0; at < count; at++) {
    const folder = join(root, `set${Math.floor(at / 100)}`)
    if (at % 100 === 0) mkdirSync(folder, { recursive: true })
    if (at % 5 === 4) writeFileSync(join(folder, `sound${at}.wav`), soundOf(at))
    else writeFileSync(join(folder, `sprite${at}.png`), spriteOf(at))
  }
  return root
}
