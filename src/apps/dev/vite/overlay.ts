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
  ws.on(OPENED, (_, client) => broken && client.send(overlayOf(broken)))
  return (round) => {
    // With no page open, Vite would keep an error for the next one, by when it may be mended.
    if (ws.clients.size > 0) {
      if (!round.built) ws.send(overlayOf(round))
      // A page that never got a manifest has nothing to swap assets into.
      else if (broken) ws.send(everBuilt ? { type: "custom", event: MENDED } : { type: "full-reload" })
    }
    broken = round.built ? undefined : round
    everBuilt ||= !broken
  }
}
