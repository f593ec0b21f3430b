export interface RecentBytes {
  readonly get: (key: string) => Uint8Array | undefined
  readonly set: (key: string, bytes: Uint8Array) => void
  readonly delete: (key: string) => void
  readonly clear: () => void
}

/** Bytes in memory. Past `maxBytes` the least recently used go, but never the one just added. */
export const recentBytes = (maxBytes: number): RecentBytes => {
  const entries = new Map<string, Uint8Array>()
  let total = 0
  const remove = (key: string): void => {
    total -= entries.get(key)?.length ?? 0
    entries.delete(key)
  }
  const set = (key: string, bytes: Uint8Array): void => {
    remove(key)
    total += bytes.length
    for (const oldest of entries.keys()) {
      if (total <= maxBytes) break
      remove(oldest)
    }
    entries.set(key, bytes)
  }
  return {
    get: (key) => {
      const bytes = entries.get(key)
      if (bytes) set(key, bytes)
      return bytes
    },
    set,
    delete: remove,
    clear: () => {
      entries.clear()
      total = 0
    }
  }
}
