import type { AnyPack } from "../collection.ts"

/**
 * A pack for the engine's bindings. The page loads a changed item anew, to measure it again, so what is made from this
 * one must not follow the builds by itself. `reads` gains the path of each file that is asked for.
 */
export const stillPack = (live: AnyPack, reads?: Set<string>) => ({
  has: (id: string) => live.has(id),
  get: (id: string) => live.get(id),
  bytes: (id: string) => live.bytes(id),
  file: (path: string) => {
    reads?.add(path)
    return live.file(path)
  },
  onChange: () => () => {}
})
