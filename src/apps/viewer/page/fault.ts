import type { Entry } from "../collection.ts"
import { element } from "./dom.ts"

export interface MarkedEntry extends Entry {
  /** Why the last build could not make it. */
  readonly fault?: string
}

/** Lies over a tile's picture. */
export const faultLabel = ({ fault }: MarkedEntry): HTMLElement | false =>
  fault !== undefined && element("p", { class: "fault", title: fault }, element("span", {}, fault))
