import type { Advance } from "../../ports/activity.ts"

const LABELS = { read: "Reading", convert: "Converting", write: "Writing" }
const WIDTH = 24
/** A stage shorter than this shows no bar, and a bar is redrawn no more often. */
const PACE_MS = 100

export interface ProgressBar {
  readonly show: (advance: Advance) => void
  readonly clear: () => void
}

/** One line that rewrites itself, on a terminal only. */
export const progressBar = (stream: NodeJS.WriteStream): ProgressBar => {
  let latest: Advance | undefined
  let timer: NodeJS.Timeout | undefined
  let drawnAt = 0
  let visible = false
  const draw = (): void => {
    if (!latest) return
    const { stage, done, total } = latest
    const filled = Math.floor((WIDTH * done) / total)
    const line = `${LABELS[stage]} [${"#".repeat(filled).padEnd(WIDTH, "-")}] ${done}/${total}`
    stream.write(`\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K`)
    drawnAt = performance.now()
    visible = true
  }
  const clear = (): void => {
    clearTimeout(timer)
    if (visible) stream.write("\r\x1b[K")
    latest = undefined
    visible = false
  }
  const show = (advance: Advance): void => {
    if (advance.done === advance.total) {
      clear()
      return
    }
    if (!latest) {
      drawnAt = performance.now()
      // For a first job that takes long on another thread, while nothing calls here.
      timer = setTimeout(draw, PACE_MS).unref()
    }
    latest = advance
    if (performance.now() - drawnAt >= PACE_MS) draw()
  }
  return stream.isTTY && process.env.TERM !== "dumb" ? { show, clear } : { show: () => {}, clear: () => {} }
}
