/** Tells when the server that gave the page has stopped, and carries on when it is back. */
import { SERVED_NAME, VIEWER_NAME } from "../preset.ts"
import { element, fill } from "./dom.ts"

const ASK_EVERY_MILLISECONDS = 1500

const presetIn = (page: Document): string | undefined =>
  page.querySelector<HTMLMetaElement>(`meta[name=${VIEWER_NAME}]`)?.content

/** It has no time limit, since a server that is busy with a build has not stopped. */
const askForPage = async (): Promise<string | undefined> => {
  try {
    const response = await fetch(location.pathname, { cache: "no-store" })
    return response.ok ? await response.text() : undefined
  } catch {
    return undefined
  }
}

/**
 * The page asks, and holds no stream open: a browser has six connections to a server for all its tabs. A copy on another
 * web server asks nothing. `catchesUp` says whether the page can follow a server that has come back without loading again.
 */
export const watchServer = (place: HTMLElement, catchesUp: () => boolean): void => {
  if (!document.querySelector(`meta[name=${SERVED_NAME}]`)) return
  let hasStopped = false
  const ask = async (): Promise<void> => {
    const page = await askForPage()
    if (page === undefined) {
      const advice = "What you see may be out of date. Start it again, and this page carries on."
      if (!hasStopped) fill(place, element("p", {}, element("strong", {}, "The server has stopped. "), advice))
    } else {
      const showsOther = presetIn(new DOMParser().parseFromString(page, "text/html")) !== presetIn(document)
      if (showsOther || (hasStopped && !catchesUp())) return location.reload()
      fill(place)
    }
    hasStopped = page === undefined
    askLater()
  }
  const askLater = (): void =>
    void setTimeout(() => {
      if (document.hidden) document.addEventListener("visibilitychange", ask, { once: true })
      else void ask()
    }, ASK_EVERY_MILLISECONDS)
  askLater()
}
