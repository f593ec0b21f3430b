const MAX_ITEMS = 500
export const BATCH_BYTES = 16 * 1024 * 1024

/** Splits work so that one batch's bytes fit in memory. An item above the budget is a batch of its own. */
export const inBatches = <A>(items: readonly A[], sizeOf: (item: A) => number): A[][] => {
  const batches: A[][] = []
  let last: A[] | undefined
  let room = 0
  for (const item of items) {
    const size = sizeOf(item)
    if (last && last.length < MAX_ITEMS && size <= room) {
      last.push(item)
      room -= size
    } else {
      last = [item]
      batches.push(last)
      room = BATCH_BYTES - size
    }
  }
  return batches
}
