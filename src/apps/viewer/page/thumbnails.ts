/** Pictures for the tiles on screen, a few at a time. A tile that scrolls past before its turn costs nothing. */
import type { Collection } from "../collection.ts"

const AT_ONCE = 6
const MOST_KEPT = 1500

export type Thumbnails = ReturnType<typeof createThumbnails>

export const createThumbnails = (collection: Pick<Collection, "thumbnail">) => {
  const kept = new Map<string, Blob | undefined>()
  const waiting: (() => void)[] = []
  let running = 0

  const make = async (id: string, signal: AbortSignal): Promise<Blob | undefined> => {
    if (signal.aborted) return undefined
    // Opening the item tells what is wrong with it.
    const picture = await collection.thumbnail(id, signal).catch(() => undefined)
    if (signal.aborted) return undefined
    kept.set(id, picture)
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string)
    return picture
  }

  return {
    /** Nothing for an item that has no picture, or whose tile has gone. */
    get: async (id: string, signal: AbortSignal): Promise<Blob | undefined> => {
      if (kept.has(id)) return kept.get(id)
      if (running < AT_ONCE) running++
      else await new Promise<void>((start) => waiting.push(start))
      const picture = await make(id, signal)
      const next = waiting.shift()
      if (next) next()
      else running--
      return picture
    },
    forget: (ids: readonly string[]): void => {
      for (const id of ids) kept.delete(id)
    }
  }
}
