/** What `cache` holds for `key`. The first request makes it, and later ones get the same, even if it is `undefined`. */
export const cached = <Key, A>(cache: Map<Key, A>, key: Key, make: () => NoInfer<A>): A => {
  const known = cache.get(key)
  if (known !== undefined || cache.has(key)) return known as A
  const made = make()
  cache.set(key, made)
  return made
}

export const sumOf = <A>(items: readonly A[], amount: (item: A) => number): number =>
  items.reduce((sum, item) => sum + amount(item), 0)

/** `make`, which then runs once for each key. */
export const remember = <Key, Value>(make: (key: Key) => Value): ((key: Key) => Value) => {
  const made = new Map<Key, Value>()
  return (key) => cached(made, key, () => make(key))
}

/** The first of `count` places at which a rising `valueAt` reaches `wanted`, or else `count`. */
export const firstReaching = (count: number, valueAt: (index: number) => number, wanted: number): number => {
  let [low, high] = [0, count]
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (valueAt(middle) < wanted) low = middle + 1
    else high = middle
  }
  return low
}
