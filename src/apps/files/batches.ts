const MAX_ITEMS = 500
export const BATCH_BYTES = 16 * 1024 * 1024

/** Splits work so that one batch's bytes fit in memory. An item above the budget is a batch of its own. */
export const inBatches = <A>(items: readonly A[], sizeOf: (item: A) => number): A[][] => {
  const batches: A[][] = []
  let room = 0
  for (const item of items) {
    const size = sizeOf(item)
    const last = batches.at(-1)
    if (last && last.length < MAX_ITEMS && size <= room) {
      last.push(item)
      room -= size
    } else {
      batches.push([item])
      room = BATCH_BYTES - size
    }
  }
  return batches
}
