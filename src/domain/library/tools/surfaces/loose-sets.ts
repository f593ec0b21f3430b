/** Texture sets among loose images, by the namings of Poly Haven, ambientCG, Substance, Quixel, Unreal and Unity. */
import { parentOf } from "../../../path/path.ts"
import { foldersOf, groupBy, splitWords, stemOf } from "../names.ts"

/** Each pattern is for the last words of a name, joined without their separators. */
const ROLES = {
  baseColor: "basecolou?r|albedo(transparency)?|diffuse|diff?|colou?r|col|alb|bc|d",
  normal: "(normal|norm|nor|nrm|nml|n)(o?gl|opengl)?",
  normalDx: "(normal|norm|nor|nrm|nml|n)(dx|directx)",
  orm: "orm|arm|(ambient)?occlusionroughnessmetal(lic|ness)|aorm",
  metallicRoughness: "metal(lic|ness)?rough(ness)?|rough(ness)?metal(lic|ness)?",
  metallicSmoothness: "metallic(smoothness|gloss)",
  roughness: "rough(ness)?|rgh|r",
  gloss: "gloss(iness)?|smoothness",
  metal: "metal(lic|ness)?|mtl|m",
  occlusion: "(mixed)?ao|(ambient)?occlusion|occ",
  emissive: "emissive|emission|emit|e",
  opacity: "opacity|alpha",
  unused: "disp(lacement)?|height|bump|spec(ular)?|cavity|curvature|translucency|roughao"
}

export type Role = keyof typeof ROLES

const PATTERNS = Object.entries(ROLES).map(([role, words]) => [role as Role, new RegExp(`^(${words})(map)?$`)] as const)

/** Sizes and formats, which say nothing of what the image is. */
const NOISE = /^(\d{1,2}k|128|256|512|1024|2048|4096|8192|png|jpe?g|webp)$/i

const MAX_ROLE_WORDS = 4

export interface LooseImage {
  readonly source: string
  readonly role: Role
}

export interface LooseSet {
  /** Its folder and the name that its images share. */
  readonly source: string
  readonly name: string
  readonly images: readonly LooseImage[]
}

interface Reading {
  readonly words: readonly string[]
  readonly role?: Role
  /** A single letter may be anything. */
  readonly isSure?: boolean
}

/** Every way to read the name, with the longest role first and no role last. */
const readingsOf = (source: string): Reading[] => {
  const words = splitWords(stemOf(source)).filter((word, at) => !NOISE.test(word) && !(at === 0 && word === "T"))
  const readings: Reading[] = []
  for (let length = Math.min(MAX_ROLE_WORDS, words.length); length > 0; length--) {
    const ending = words.slice(-length).join("").toLowerCase()
    const role = PATTERNS.find(([, pattern]) => pattern.test(ending))?.[0]
    if (role) readings.push({ words: words.slice(0, -length), role, isSure: ending.length > 1 })
  }
  return [...readings, { words }]
}

const ALONE: readonly Role[] = ["baseColor", "normal", "normalDx", "orm"]

/** An image that is in no set is no texture that a name gives away. */
export const findLooseSets = (sources: readonly string[]): LooseSet[] => {
  const keyOf = (source: string, { words }: Reading): string => `${parentOf(source)}/${words.join(" ").toLowerCase()}`
  const all = sources.map((source) => ({ source, readings: readingsOf(source) }))
  const votes = new Map<string, number>()
  for (const { source, readings } of all) {
    for (const reading of readings.slice(0, -1)) {
      votes.set(keyOf(source, reading), (votes.get(keyOf(source, reading)) ?? 0) + 1)
    }
  }
  // Beside `rusty_metal_diff`, `rusty_metal_rough` is a roughness map and a bare `rusty_metal` the colour.
  const read = all.map(({ source, readings }) => {
    const company = (reading: Reading): number => (votes.get(keyOf(source, reading)) ?? 0) - (reading.role ? 1 : 0)
    const best = readings.reduce((a, b) => (company(b) > company(a) ? b : a))
    return { source, key: keyOf(source, best), ...best }
  })
  return groupBy(read, ({ key }) => key).flatMap((members) => {
    const hasColour = members.some(({ role }) => role === "baseColor")
    const named = members.filter(({ role }) => role || !hasColour)
    const images = named.map(({ source, role = "baseColor" }) => ({ source, role }))
    const roles = new Set(images.map(({ role }) => role).filter((role) => role !== "unused"))
    const isEvident = named.some(({ role, isSure }) => isSure && role && ALONE.includes(role))
    if (!isEvident && (roles.size < 2 || !ALONE.some((role) => roles.has(role as never)))) return []
    const [{ source, words }] = named
    const name = words.join("_") || foldersOf(source)[0]
    return [{ source: `${parentOf(source)}/${name}`, name, images }]
  })
}
