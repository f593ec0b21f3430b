import type { Timeline } from "../collection.ts"
import { showSeconds } from "../text.ts"
import { element } from "./dom.ts"

/** The chosen clip's cues, each a button that holds its moment. */
export const cueList = (timeline: Timeline): HTMLElement[] => {
  const buttons = (timeline.cues ?? []).map(({ name, time }) => {
    const button = element("button", { type: "button" }, `${name} `, element("small", {}, showSeconds(time)))
    button.onclick = () => {
      timeline.pause()
      timeline.seek(time)
    }
    return button
  })
  return buttons.length === 0 ? [] : [element("h3", {}, "Cues"), element("div", {}, ...buttons)]
}
