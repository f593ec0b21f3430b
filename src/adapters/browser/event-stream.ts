const RECONNECT_MS = 1000

export interface EventStream {
  readonly url: string
  readonly event: string
  readonly until: AbortSignal
}

/** `EventSource` gives up for good on an error status, as a proxy sends during a restart, so we reconnect ourselves. */
export const listen = (stream: EventStream, onData: (data: string) => void): void => {
  const { url, event, until } = stream
  if (until.aborted) return
  const source = new EventSource(url)
  const stop = (): void => source.close()
  until.addEventListener("abort", stop)
  source.addEventListener(event, ({ data }) => onData(data))
  source.onerror = () => {
    stop()
    until.removeEventListener("abort", stop)
    setTimeout(listen, RECONNECT_MS, stream, onData)
  }
}
