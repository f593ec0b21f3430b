/** A sound's variants, each with its waveform. */

import { speakers } from "../../../adapters/engines/audio/context.ts"
import { type CodedVariant, decodeSamples, loopOf, type Recording } from "../../../adapters/engines/audio/recording.ts"
import { startVoice, type Voice } from "../../../adapters/engines/audio/voice.ts"
import { showSize } from "../../../domain/base/text/amounts.ts"
import { quote } from "../../../domain/base/text/code.ts"
import type { SoundAssetVariant } from "../../../domain/deliveries/pack/kinds/sound.ts"
import type { SoundAsset } from "../../../domain/deliveries/pack/manifest.ts"
import type { AnyPack, Exhibit, Option, Selection, Timeline } from "../collection.ts"
import { blobOf } from "../page/canvas.ts"
import { element, fill, whileOnPage } from "../page/dom.ts"
import { showSeconds } from "../text.ts"
import { drawWaveform } from "./waveform.ts"

type DecodedVariant = Recording & { readonly data: AudioBuffer }

/** Scrolling past an hour of music must not decode it. */
const LONGEST_THUMBNAIL_SECONDS = 300
const THUMBNAIL_RATE = 16_000

const decode = async (pack: AnyPack, variant: CodedVariant, rate: number): Promise<AudioBuffer> => {
  const bytes = await pack.file(variant.file)
  const context = new OfflineAudioContext(1, 1, Math.max(8000, Math.min(rate, 96_000)))
  return decodeSamples(bytes, variant, context).catch(() => {
    throw new Error(`This browser cannot decode "${variant.file}".`)
  })
}

export const soundThumbnail = async (
  pack: AnyPack,
  { codec, variants: [first] }: SoundAsset
): Promise<Blob | undefined> =>
  first.durationSeconds > LONGEST_THUMBNAIL_SECONDS
    ? undefined
    : blobOf(drawWaveform(await decode(pack, { ...first, codec }, THUMBNAIL_RATE), 256, 200, 6))

const timelineOf = (takes: readonly DecodedVariant[], first: DecodedVariant, options: readonly Option[]): Timeline => {
  let take = first
  let voice: Voice | undefined
  let heldAt = 0
  const start = (time: number): void => {
    voice?.stop()
    voice = startVoice(take, { destination: speakers(), time }, console.error).voice
    heldAt = 0
  }
  return {
    field: "variant",
    title: "Variants",
    options,
    get chosen() {
      return take.id
    },
    get duration() {
      return take.durationSeconds
    },
    get playing() {
      return voice?.playing ?? false
    },
    get time() {
      return voice?.playing ? voice.time : heldAt
    },
    play: (id) => {
      take = takes.find((one) => one.id === id) ?? take
      start(0)
    },
    pause() {
      heldAt = this.time
      voice?.stop()
      voice = undefined
    },
    resume: () => start(heldAt < take.durationSeconds ? heldAt : 0),
    seek(time) {
      if (this.playing) start(time)
      else heldAt = time
    }
  }
}

/** It follows the timeline for as long as it is on the page. */
const waveView = (takes: readonly DecodedVariant[], timeline: Timeline): HTMLElement => {
  const [head, loop] = [element("i", { class: "head" }), element("i", { class: "loop" })]
  const view = element("div", { class: "wave", role: "img" })
  const share = (time: number): string => `${(100 * time) / timeline.duration}%`
  view.onclick = ({ offsetX }) => {
    timeline.pause()
    timeline.seek((offsetX / view.clientWidth) * timeline.duration)
    timeline.resume()
  }
  let drawn = ""
  whileOnPage(view, () => {
    head.style.left = share(timeline.time)
    const [width, height] = [view.clientWidth, view.clientHeight].map((side) => Math.ceil(side * devicePixelRatio))
    const take = takes.find(({ id }) => id === timeline.chosen)
    if (!take || drawn === `${take.id} ${width} ${height}`) return
    drawn = `${take.id} ${width} ${height}`
    view.ariaLabel = `Waveform of ${take.id}`
    if (take.loop)
      Object.assign(loop.style, { left: share(take.loop.start), width: share(take.loop.end - take.loop.start) })
    fill(view, take.loop && loop, drawWaveform(take.data, width, height, Math.round(3 * devicePixelRatio) || 1), head)
  })
  return view
}

export const soundExhibit = async (pack: AnyPack, asset: SoundAsset, selection: Selection): Promise<Exhibit> => {
  const takes = await Promise.all(
    asset.variants.map(async (variant) => {
      const { id, durationSeconds, sampleRate } = variant
      return {
        id,
        durationSeconds,
        loop: loopOf(variant),
        data: await decode(pack, { ...variant, codec: asset.codec }, sampleRate)
      }
    })
  )
  const options = asset.variants.map(({ id, file, durationSeconds }) => {
    const byteLength = asset.files.find(({ path }) => path === file)?.byteLength ?? 0
    return { value: id, note: `${showSeconds(durationSeconds)} · ${showSize(byteLength)}` }
  })
  const timeline = timelineOf(takes, takes.find(({ id }) => id === selection.variant) ?? takes[0], options)
  const each = (of: (variant: SoundAssetVariant) => string): string => [...new Set(asset.variants.map(of))].join(", ")
  return {
    facts: [
      ["Codec", asset.stream ? `${asset.codec}, streamed` : asset.codec],
      ["Sample rate", each(({ sampleRate }) => `${sampleRate / 1000} kHz`)],
      ["Channels", each(({ channels }) => String(channels))],
      ["Playback", each((variant) => (loopOf(variant) ? "loop" : "once"))]
    ],
    timeline,
    code: `await assets.sound(${quote(asset.id)})`,
    present: (place) => {
      fill(place, waveView(takes, timeline))
      // A link to a sound opens in silence.
      if (navigator.userActivation?.hasBeenActive) timeline.resume()
    },
    dispose: () => timeline.pause()
  }
}
