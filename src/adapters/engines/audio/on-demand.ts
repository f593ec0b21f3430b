/** Runs `load` at the first call, and gives its result from then on. After a failure, the next call tries again. */
export const onDemand = <A>(load: () => Promise<A>): (() => Promise<A>) => {
  let loading: Promise<A> | undefined
  return () => {
    loading ??= load().catch((cause) => {
      loading = undefined
      throw cause
    })
    return loading
  }
}
