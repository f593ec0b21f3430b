import type { SheetFrame } from "../image/sprite-sheet.ts"

const TICKS_PER_SECOND = 20

/** The `.png.mcmeta` of a sheet. Minecraft cuts an image by rows, as our sheets are laid out, and counts in ticks. */
export const animationOf = (frames: readonly SheetFrame[]): object => ({
  animation: {
    width: frames[0].width,
    height: frames[0].height,
    frames: frames.map(({ durationSeconds }, index) => ({
      index,
      time: Math.max(1, Math.round(durationSeconds * TICKS_PER_SECOND))
    }))
  }
})
