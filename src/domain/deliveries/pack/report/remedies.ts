/**
 * The settings that a report may advise. A pack does not record its settings, so each goes by what the files are.
 * The shares saved are rough, and on the low side of what real packs gave.
 */

import { sumOf } from "../../../base/collections.ts"
import type { Rectangle, Size } from "../../../formats/image/bitmap.ts"
import { downloadsOf } from "../downloads.ts"
import { totalBytes } from "../file-record.ts"
import { formatsOfSound, type Manifest, type SoundAsset } from "../manifest.ts"
import { type Cost, type HeldTexture, NO_BYTES, sumBytes } from "./costs.ts"
import { isPainted, marginShare } from "./look.ts"
import { drawnFileOf } from "./measure.ts"
import { secondsOf } from "./notes.ts"
import type { Bytes } from "./types.ts"

export interface Subject extends Cost {
  readonly share: Bytes
  /** Whether another asset refers to it, under any of its ids. */
  readonly isNeeded: boolean
  /** Whether a map, a sheet or a font names its file, and so may need every pixel as it is. */
  readonly isLinked: boolean
}

export interface Remedy {
  /** The keys of a rule, beside `match`. */
  readonly settings: Readonly<Record<string, unknown>>
  readonly reason: string
  /** Nothing where it is done already, cannot help, or would do harm. */
  readonly saves: (subject: Subject) => Bytes | undefined
  /** Whether the rule may also match this asset, which it is not meant for. */
  readonly leavesAlone: (subject: Subject) => boolean
  /** For one that saves neither download nor GPU bytes. */
  readonly isAlwaysWorthIt?: true
  readonly suitsEveryTier?: true
}

const MIB = 1024 * 1024

const part = ({ downloadBytes, gpuBytes }: Bytes, ofDownload: number, ofGpu = 0): Bytes => ({
  downloadBytes: Math.round(downloadBytes * ofDownload),
  gpuBytes: Math.round(gpuBytes * ofGpu)
})

/** `file` stands for the models and images of scenes, since no setting changes any other plain file. */
const isNo =
  (...kinds: readonly string[]) =>
  ({ asset }: Subject): boolean =>
    !kinds.includes(asset.kind) || (asset.kind === "file" && (asset.picture !== undefined || !drawnFileOf(asset)))

const ICON_SIDE = 64

const areaOf = ({ asset, measure: { image } }: Subject): Rectangle | undefined =>
  asset.kind === "sprite" && image
    ? (asset.frame ?? { x: 0, y: 0, width: image.width, height: image.height })
    : undefined

const isPaintedSprite = (subject: Subject): boolean => {
  const { asset, measure } = subject
  const area = areaOf(subject)
  if (asset.kind !== "sprite" || !area || measure.image?.staysPng) return false
  const isIcon = asset.filter === "nearest" && Math.max(asset.width, asset.height) <= ICON_SIDE
  return measure.look ? isPainted(measure.look, area, isIcon) : measure.image?.format === "jpeg" && !isIcon
}

/** Lossy WebP takes about half a bit for each pixel of even a smooth picture. */
const gainsByLoss = (subject: Subject): boolean => {
  const { image } = subject.measure
  if (subject.isLinked) return false
  return (
    image?.isLossless === true && 8 * image.byteLength > 0.5 * image.width * image.height && isPaintedSprite(subject)
  )
}

/** The longest side that every WebGL 2 device must take. */
const LARGE_SIDE = 2048

const sideOf = ({ width, height }: Size): number => Math.max(width, height)

/** Palettes and pixel art take far less than a bit for each texel. The build keeps them exact, so they gain little. */
const isDetailed = ({ image, nearest, content }: HeldTexture): boolean =>
  !nearest &&
  content !== "unknown" &&
  image.format !== "ktx2" &&
  (!image.isLossless || 8 * image.byteLength > image.width * image.height)

/** The part of a texture that falls to one of the models that use it. */
const bytesOf = ({ image, gpuBytes, users }: HeldTexture): Bytes =>
  part({ downloadBytes: image.byteLength, gpuBytes }, 1 / users, 1 / users)

const isOversized = (texture: HeldTexture): boolean => isDetailed(texture) && sideOf(texture.image) > LARGE_SIDE

const hasPixelArtOver = ({ textures }: Subject, side: number): boolean =>
  textures.some((texture) => !isDetailed(texture) && sideOf(texture.image) > side)

const wantsKtx2 = ({ asset, textures }: Subject): boolean =>
  asset.kind === "model" && sumOf(textures.filter(isDetailed), ({ gpuBytes }) => gpuBytes) >= 16 * MIB

/** `textures` has one value for a model, so WebP must not take the place of KTX2. */
const mayBeWebp = (subject: Subject): boolean =>
  !wantsKtx2(subject) && ![subject.measure, ...subject.textures].some(({ image }) => image?.format === "ktx2")

const webpSaving = (subject: Subject): Bytes | undefined => {
  const { asset, measure, share, textures } = subject
  if (asset.kind === "sprite") {
    return measure.image?.format === "png" && !measure.image.staysPng && !gainsByLoss(subject)
      ? part(share, 0.25)
      : undefined
  }
  const isWebp = ({ image }: HeldTexture): boolean => image.format === "webp"
  if (asset.kind !== "model" || !mayBeWebp(subject) || textures.some(isWebp)) return undefined
  const shareOf = (texture: HeldTexture): number => {
    const { image, content } = texture
    const isLossy = content === "color" && isDetailed(texture)
    if (image.format === "png") return isLossy ? 0.7 : 0.25
    return isLossy && 8 * image.byteLength > 3 * image.width * image.height ? 0.4 : 0
  }
  return sumBytes(textures.map((texture) => part(bytesOf(texture), shareOf(texture))))
}

/** What a sound saves at this many kbit/s. A rate that is only a little lower is not worth a second loss. */
const atBitrate = ({ asset, share }: Subject, bitrate: number): Bytes | undefined => {
  if (asset.kind !== "sound") return undefined
  // A Vorbis file starts with about 4 kB of code books.
  const expected = secondsOf(asset) * bitrate * 125 + 4096 * asset.variants.length
  return share.downloadBytes > 1.25 * expected ? part(share, 1 - expected / share.downloadBytes) : undefined
}

const loops = ({ variants }: SoundAsset): boolean => variants.some(({ playback }) => playback?.kind === "loop")

const forSounds = (
  remedy: (sound: SoundAsset, subject: Subject) => Bytes | undefined
): Pick<Remedy, "saves" | "leavesAlone"> => ({
  saves: (subject) => (subject.asset.kind === "sound" ? remedy(subject.asset, subject) : undefined),
  leavesAlone: isNo("sound")
})

const isEncoded = (sound: SoundAsset): boolean => formatsOfSound(sound).every(({ codec }) => codec !== "wav")

const isPlain = (sound: SoundAsset): boolean => formatsOfSound(sound).every(({ codec }) => codec === "wav")

const BITRATE = 96
const EFFECT_SECONDS = 10
const MUSIC_SECONDS = 30

const isStereoEffect = ({ variants }: SoundAsset): boolean =>
  variants.every(({ channels, durationSeconds }) => channels > 1 && durationSeconds < EFFECT_SECONDS)

const isMusic = ({ variants }: SoundAsset): boolean =>
  variants.every(({ durationSeconds }) => durationSeconds >= MUSIC_SECONDS)

const MUSIC_BITRATE = 64
const LIGHT_BITRATE = 48

/** None unless music is at least half of the download. A rate that is fine elsewhere is then worth lowering. */
export const musicRemedies = (subjects: readonly Subject[], { downloadBytes }: Bytes): Remedy[] => {
  const music = subjects.filter(({ asset }) => asset.kind === "sound" && isMusic(asset))
  if (2 * sumOf(music, ({ share }) => share.downloadBytes) < downloadBytes) return []
  const saving = forSounds((sound, subject) =>
    isMusic(sound) && isEncoded(sound) ? atBitrate(subject, MUSIC_BITRATE) : undefined
  )
  return [{ settings: { bitrate: MUSIC_BITRATE }, reason: "Music is most of the download.", ...saving }]
}

/** For the sounds of a `tier` that is lighter than the default, `first`, but has them as large. */
export const lightTierRemedies = (name: string, tier: Manifest, first: Manifest): Remedy[] => {
  const [own, usual] = [downloadsOf(tier), downloadsOf(first)]
  if (totalBytes(own.filesOf(tier.assets)) >= totalBytes(usual.filesOf(first.assets))) return []
  const usualBytes = new Map(first.assets.map((asset) => [asset.id, totalBytes(usual.ownFiles(asset))]))
  const saving = forSounds((sound, subject) =>
    isEncoded(sound) && totalBytes(own.ownFiles(sound)) >= (usualBytes.get(sound.id) ?? 0)
      ? atBitrate(subject, LIGHT_BITRATE)
      : undefined
  )
  const reason = `The tier "${name}" has sounds as large as the default's.`
  return [{ settings: { bitrate: LIGHT_BITRATE }, reason, ...saving }]
}

export const REMEDIES: readonly Remedy[] = [
  {
    settings: { textures: "webp", quality: 80 },
    reason: "Painted sprites are stored without loss.",
    saves: (subject) =>
      gainsByLoss(subject) ? part(subject.share, subject.measure.image?.format === "png" ? 0.6 : 0.45) : undefined,
    leavesAlone: (subject) =>
      isNo("sprite", "model", "file")(subject) ||
      (subject.measure.image?.isLossless === true && isPaintedSprite(subject))
  },
  {
    settings: { textures: "webp" },
    reason: "WebP is smaller, and keeps sprites and pixel art exact.",
    saves: webpSaving,
    leavesAlone: mayBeWebp
  },
  {
    settings: { scale: 0.5, spriteFilter: "linear" },
    reason: `Sprites are over ${LARGE_SIDE} pixels. Scaled down, they keep their size in the game.`,
    saves: (subject) => {
      const { asset, measure, share } = subject
      const isLarge = measure.image && !("atlas" in asset) && sideOf(measure.image) > LARGE_SIDE
      return isLarge && !("resolution" in asset) && !subject.isNeeded && isPaintedSprite(subject)
        ? part(share, 0.55, 2 / 3)
        : undefined
    },
    leavesAlone: isNo("sprite")
  },
  {
    settings: { trim: true },
    suitsEveryTier: true,
    reason: "Transparent margins take room on atlas pages.",
    saves: ({ asset, measure: { look }, share }) => {
      const margin = look && asset.kind === "sprite" && asset.frame ? marginShare(look, asset.frame) : 0
      return margin >= 0.25 ? part(share, 0, margin) : undefined
    },
    leavesAlone: () => true
  },
  {
    settings: { encoding: "optimized" },
    suitsEveryTier: true,
    reason: "Meshes and clips are not compressed.",
    saves: ({ measure: { model }, share }) =>
      model && { downloadBytes: Math.round(0.55 * Math.min(model.plainBytes, share.downloadBytes)), gpuBytes: 0 },
    leavesAlone: () => true
  },
  {
    settings: { maxSize: LARGE_SIDE },
    reason: `Textures are over ${LARGE_SIDE} pixels.`,
    saves: (subject) =>
      subject.asset.kind === "model" && subject.textures.some(isOversized) && !hasPixelArtOver(subject, LARGE_SIDE)
        ? sumBytes(
            subject.textures.filter(isOversized).map((texture) => {
              const kept = LARGE_SIDE / sideOf(texture.image)
              return part(bytesOf(texture), 1 - kept, 1 - kept * kept)
            })
          )
        : undefined,
    // It would raise a lower cap that a tier has set.
    leavesAlone: isNo("model", "file")
  },
  {
    settings: { textures: "ktx2" },
    reason: "KTX2 textures stay compressed on the GPU. The download may grow.",
    saves: (subject) =>
      wantsKtx2(subject) ? part(sumBytes(subject.textures.filter(isDetailed).map(bytesOf)), 0, 0.75) : undefined,
    leavesAlone: isNo("sprite", "model", "file")
  },
  {
    settings: { tier: "mobile" },
    reason: "Dense models get half of their triangles, and textures of 1024 pixels.",
    saves: (subject) => {
      const {
        asset,
        measure: { model },
        share,
        textures
      } = subject
      // Only a texture over that tier's cap shows that the model has not been through it.
      const isWhole = textures.some((texture) => isDetailed(texture) && sideOf(texture.image) > 1024)
      const isDense = asset.kind === "model" && (model?.triangles ?? 0) >= 100_000
      return isDense && isWhole && !hasPixelArtOver(subject, 1024) ? part(share, 0.4, 0.5) : undefined
    },
    leavesAlone: isNo("model", "file")
  },
  {
    settings: { audio: ["ogg", "mp3"], bitrate: BITRATE },
    reason: "Sounds are not compressed. A player gets one of the two formats.",
    ...forSounds((sound, subject) => (isPlain(sound) ? atBitrate(subject, BITRATE) : undefined))
  },
  {
    settings: { bitrate: BITRATE },
    reason: "Sounds have a higher bit rate than most games need.",
    ...forSounds((sound, subject) =>
      isEncoded(sound) && !isStereoEffect(sound) ? atBitrate(subject, BITRATE) : undefined
    )
  },
  {
    settings: { mono: true, bitrate: BITRATE / 2 },
    reason: "Short effects seldom need two channels.",
    ...forSounds((sound, subject) =>
      isEncoded(sound) && isStereoEffect(sound) ? atBitrate(subject, BITRATE / 2) : undefined
    )
  },
  {
    settings: { stream: true },
    suitsEveryTier: true,
    reason: "Streamed, long sounds stay out of preloads, and are decoded as they play.",
    // A stream has a gap at its loop's seam.
    ...forSounds((sound) => (isMusic(sound) && !sound.stream && !loops(sound) ? NO_BYTES : undefined)),
    isAlwaysWorthIt: true
  }
]
