/**
 * Keeps Vite's error overlay in step with the last build. Vite closes an overlay only on an update of code, and
 * reloads the page if that is its first, so a few lines in the page close ours.
 */
import type { ViteDevServer } from "vite"
import type { Round } from "../watch.ts"
import { overlayOf, PLUGIN_NAME } from "./messages.ts"

export const OVERLAY_MODULE = "/@ashfox/overlay"

const OPENED = "ashfox:opened"
const MENDED = "ashfox:mended"

export const OVERLAY_CODE = `
import.meta.hot?.on("${MENDED}", () => {
  for (const overlay of globalThis.document?.querySelectorAll("vite-error-overlay") ?? []) {
    if (overlay.shadowRoot.querySelector(".plugin")?.textContent.includes("${PLUGIN_NAME}")) overlay.close()
  }
})
import.meta.hot?.send("${OPENED}")
`

/** Gives the function to call after each build. */
export const driveOverlay = ({ ws }: ViteDevServer): ((round: Round) => void) => {
  let broken: Round | undefined
  let everBuilt = false
  let everServed = false
  /** Whoever has closed the overlay, to work on the good assets, should not get it back at each save. */
  const isRepeat = ({ partial, diagnostics }: Round): boolean =>
    partial !== undefined && JSON.stringify(diagnostics) === JSON.stringify(broken?.diagnostics)
  ws.on(OPENED, (_, client) => broken && client.send(overlayOf(broken)))
  return (round) => {
    const isServed =
      round.built !== undefined || round.partial?.some(({ manifest }) => manifest.assets.length > 0) === true
    // With no page open, Vite would keep an error for the next one, by when it may be mended.
    if (ws.clients.size > 0) {
      // A page that got no manifest has nothing to swap assets into, and one that got a part may have stopped for the rest.
      const mustStartOver = round.built ? !everBuilt : isServed && !everServed
      if (broken && mustStartOver) ws.send({ type: "full-reload" })
      else if (broken && round.built) ws.send({ type: "custom", event: MENDED })
      else if (!round.built && !isRepeat(round)) ws.send(overlayOf(round))
    }
    broken = round.built ? undefined : round
    everBuilt ||= !broken
    everServed ||= isServed
  }
}
