import { hasTag, viewOf } from "../bytes/bytes.ts"
import { warning } from "../diagnostic/diagnostic.ts"
import type { Report } from "../diagnostic/refusal.ts"
import { decodeUtf8 } from "../text/encoding.ts"
import type { Loop } from "./sound.ts"

const hint = "Set the loop points again in your sound editor."

/** Editors often keep a loop after the sound was trimmed, so one that does not fit is no reason to stop a build. */
export const fitLoop = (loop: Loop, frames: number, report: Report): Loop | undefined => {
  const { startFrame, endFrame } = loop
  const named = `The loop from frame ${startFrame} to ${endFrame}`
  if (endFrame <= startFrame || startFrame >= frames) {
    report(warning("audio.loop", `${named} holds none of the sound's ${frames} frames, so it is dropped.`, { hint }))
    return undefined
  }
  if (endFrame <= frames) return loop
  report(warning("audio.loop", `${named} runs past the sound's end, so it now ends at frame ${frames}.`, { hint }))
  return { startFrame, endFrame: frames }
}

/** The loop fields of a Vorbis comment block, by upper-case name without `_` or `-`. */
const loopFields = (block: Uint8Array): Map<string, string> => {
  const view = viewOf(block)
  const fields = new Map<string, string>()
  if (block.length < 4) return fields
  let at = 4 + view.getUint32(0, true)
  if (at + 4 > block.length) return fields
  let count = view.getUint32(at, true)
  for (at += 4; count > 0 && at + 4 <= block.length; count--) {
    const end = at + 4 + view.getUint32(at, true)
    // The test of the first letter spares decoding cover art, which is a comment too.
    if (hasTag(block, at + 4, "L") || hasTag(block, at + 4, "l")) {
      const match = /^loop[_-]?(start|length|end)=(.*)$/is.exec(decodeUtf8(block.subarray(at + 4, end)) ?? "")
      if (match) fields.set(`LOOP${match[1].toUpperCase()}`, match[2].trim())
    }
    at = end
  }
  return fields
}

/** The loop that RPG Maker and SDL_mixer read from Vorbis comments, which Opus and FLAC files carry too. */
export const loopOfComments = (block: Uint8Array, frames: number, report: Report): Loop | undefined => {
  const values = new Map<string, number>()
  for (const [name, text] of loopFields(block)) {
    if (!/^\d{1,15}$/.test(text)) {
      const message = `${name} is ${JSON.stringify(text.slice(0, 40))}, not a number of frames, so the loop is dropped.`
      report(warning("audio.loop", message, { hint: "Write a whole number of frames, as in LOOPSTART=44100." }))
      return undefined
    }
    values.set(name, Number(text))
  }
  if (values.size === 0) return undefined
  const startFrame = values.get("LOOPSTART") ?? 0
  const length = values.get("LOOPLENGTH")
  // A length or an end of zero is the customary way to say "to the end".
  const endFrame = length ? startFrame + length : values.get("LOOPEND") || frames
  return fitLoop({ startFrame, endFrame }, frames, report)
}
