import { warning } from "../diagnostic/diagnostic.ts"
import { type Report, refuse } from "../diagnostic/refusal.ts"
import type { SoundInfo } from "./sound.ts"

// What Chromium's decodeAudioData takes.
const LOWEST_RATE = 3000
const HIGHEST_RATE = 768_000
const MOST_CHANNELS = 32

/** The rules that hold for a sound in any format. */
export const checkPlayable = ({ sampleRate, channels, frames }: SoundInfo, report: Report): void => {
  if (frames <= 0) refuse("audio.empty", "The sound has no frames.", { hint: "Export it again, or remove the file." })
  if (sampleRate < LOWEST_RATE || sampleRate > HIGHEST_RATE) {
    const message = `The sample rate is ${sampleRate} Hz, and browsers decode only ${LOWEST_RATE} to ${HIGHEST_RATE} Hz.`
    report(warning("audio.sample-rate", message, { hint: "Resample the sound to 44100 or 48000 Hz." }))
  }
  if (channels > MOST_CHANNELS) {
    const message = `The sound has ${channels} channels, and browsers decode at most ${MOST_CHANNELS}.`
    report(warning("audio.channels", message, { hint: "Mix the sound down, or split it." }))
  }
}
