import { togglePlaying } from "./transport.ts"
import type { Viewer } from "./viewer.ts"

const handle = (viewer: Viewer, { key, target, repeat }: KeyboardEvent): boolean => {
  const { grid, detail, filters, timeline, sizes } = viewer
  const isOn = (selector: string): boolean => target instanceof Element && target.matches(selector)
  if (key === "Escape") {
    if (!detail.element.hidden) viewer.close()
    else if (sizes?.isShown) sizes.goUp()
    else if (filters.query.text) viewer.filter({ ...filters.query, text: undefined })
    else grid.element.focus()
    return true
  }
  if (target === filters.search) {
    if (key !== "ArrowDown" && key !== "Enter") return false
    grid.element.focus()
    return key === "ArrowDown" || grid.press(key)
  }
  if (key === "/") {
    if (viewer.isBrowserHidden) viewer.close()
    if (sizes?.isShown) viewer.openView("")
    filters.search.focus()
    filters.search.select()
    return true
  }
  if (key === " ") {
    // These have their own use for the space bar. A slider and a chosen option have none.
    if (!timeline || isOn("button, summary, pre, [type=radio]:not(:checked)")) return false
    if (!repeat) togglePlaying(timeline)
    return true
  }
  if (/^[-+=f]$/i.test(key)) return detail.press(key)
  const isLoose = target === document.body
  if (target === detail.element || (isLoose && viewer.isBrowserHidden)) return detail.press(key)
  if (grid.element.clientWidth === 0 || (target !== grid.element && !isLoose) || !grid.press(key)) return false
  if (isLoose) grid.element.focus()
  return true
}

export const listenToKeys = (viewer: Viewer): void =>
  addEventListener("keydown", (event) => {
    // Some keyboards type a slash with AltGr, which Windows reports as Control and Alt.
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")
    const isTaken = event.defaultPrevented || event.isComposing || isChord
    if (!isTaken && handle(viewer, event)) event.preventDefault()
  })
