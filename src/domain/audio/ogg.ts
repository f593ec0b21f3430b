import { hasTag } from "../bytes/bytes.ts"
import { warning } from "../diagnostic/diagnostic.ts"
import { type Report, refuse } from "../diagnostic/refusal.ts"
import { refuseDamaged, refuseTruncated } from "./faults.ts"
import { loopOfComments } from "./loop.ts"
import { headerReaderFor, type OggCodec } from "./ogg-codecs.ts"
import { LAST_PAGE, type OggPacket, type OggPage, oggPackets, readOggStreams } from "./ogg-pages.ts"
import type { SoundInfo } from "./sound.ts"

export interface OggSound {
  readonly codec: OggCodec
  readonly pages: readonly OggPage[]
  /** The packets of sound that end on the first page to have any. */
  readonly opening: readonly OggPacket[]
  readonly frames: number
}

/** Nothing if the stream is not sound that we know, such as cover art or an index. */
export const readOggSound = (pages: readonly OggPage[]): OggSound | undefined => {
  const readHeaders = headerReaderFor(pages[0].body)
  if (!readHeaders) return undefined
  if (!pages.some(({ flags }) => flags & LAST_PAGE)) refuseTruncated("ogg", "its stream has no last page")
  const packets = oggPackets(pages)
  const next = () => packets.next().value?.bytes ?? refuseDamaged("ogg", "its stream ends inside its headers")
  const codec = readHeaders(next(), next)
  if (codec.sampleRate === 0 || codec.channels === 0) refuseDamaged("ogg", "its sample rate or channel count is 0")

  const opening: OggPacket[] = []
  for (const packet of packets) {
    if (opening.length > 0 && packet.page !== opening[0].page) break
    opening.push(packet)
  }
  if (opening.length === 0) return { codec, pages, opening, frames: 0 }
  const firstPage = opening[0].page
  // A recording of a live stream joins it late: its page numbers jump after the headers, and its clock is not at 0.
  for (let nth = firstPage + 1; nth < pages.length; nth++) {
    const expected = pages[nth - 1].sequence + 1
    if (pages[nth].sequence !== expected) refuseDamaged("ogg", `page ${expected} is missing`)
  }
  const start = Math.max(0, pages[firstPage].granule - codec.countFrames(opening.map(({ bytes }) => bytes)))
  const end = pages.findLast(({ granule }) => granule > 0)?.granule ?? 0
  if (!Number.isSafeInteger(end)) refuseDamaged("ogg", "its last page gives an impossible length")
  return { codec, pages, opening, frames: Math.max(0, end - start - codec.preSkip) }
}

const OTHER_CODECS = [
  ["Speex   ", "Speex"],
  ["\x80theora", "Theora video"]
]

function refuseOtherCodec(streams: readonly OggPage[][]): never {
  const name = OTHER_CODECS.find(([tag]) => streams.some((pages) => hasTag(pages[0].body, 0, tag)))?.[1]
  refuse("ogg.unsupported", `The Ogg file holds ${name ?? "an unknown codec"}, and no Vorbis, Opus or FLAC sound.`, {
    hint: "Export it as Ogg Vorbis or WAV."
  })
}

export const inspectOgg = (bytes: Uint8Array, report: Report): SoundInfo => {
  const streams = readOggStreams(bytes)
  const sounds = streams.flatMap((pages) => readOggSound(pages) ?? [])
  if (sounds.length === 0) refuseOtherCodec(streams)
  if (sounds.length > 1) {
    const message = `The Ogg file holds ${sounds.length} sound streams. Many players stop after the first, and only that one is described.`
    report(warning("ogg.streams", message, { hint: "Export it again as one stream." }))
  }
  const { codec, frames } = sounds[0]
  const loop = loopOfComments(codec.comments, frames, report)
  return { codec: "ogg", sampleRate: codec.sampleRate, channels: codec.channels, frames, ...(loop && { loop }) }
}
