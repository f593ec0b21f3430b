/** Follows the builds of a server that has the sources. */

import { listen } from "../../../adapters/browser/event-stream.ts"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { BrokenAsset } from "../../../domain/deliveries/pack/broken.ts"
import { fill, notice } from "./dom.ts"

export interface BuildNews {
  readonly ok: boolean
  readonly diagnostics: readonly Diagnostic[]
  /** Of a failed build: there exactly when the server has a pack to show all the same. */
  readonly broken?: readonly BrokenAsset[]
}

export interface Builds {
  /** Hears of the latest build at once, and then of each that ends otherwise than the one before. */
  follow(listener: (build: BuildNews) => void): void
}

export const hasPack = ({ ok, broken }: BuildNews): boolean => ok || broken !== undefined

/** On the connection that all tabs and packs share, since a browser opens only six to a server. */
export const followBuilds = (url: string): Builds => {
  const listeners: ((build: BuildNews) => void)[] = []
  let latest: string | undefined
  const until = new AbortController().signal
  listen({ url: new URL(url, location.href).href, event: "build", keepAlive: false, until }, (data) => {
    if (data === latest) return
    latest = data
    const build: BuildNews = JSON.parse(data)
    for (const listener of listeners) listener(build)
  })
  return {
    follow: (listener) => {
      listeners.push(listener)
      if (latest !== undefined) listener(JSON.parse(latest))
    }
  }
}

/** Waits until there is a pack to open. Meanwhile `place` says why there is none. */
export const firstPack = (builds: Builds, place: HTMLElement): Promise<void> =>
  new Promise((resolve) => {
    let isWaiting = true
    builds.follow((build) => {
      isWaiting &&= !hasPack(build)
      if (!isWaiting) return resolve()
      fill(place, notice("alert", "The assets do not build", "Mend what is listed above, and they appear here."))
    })
  })
