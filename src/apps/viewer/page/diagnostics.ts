/** What the last build had to say. */
import { hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import { renderDiagnostic } from "../../../domain/base/diagnostic/render.ts"
import { count } from "../../../domain/base/text/amounts.ts"
import type { BuildNews } from "./builds.ts"
import { element, fill } from "./dom.ts"

const MOST_SHOWN = 100

/** In a lower window, the open list would leave the tiles and the stage too little. */
const LEAST_HEIGHT = 481

const outcomeOf = (broken: BuildNews["broken"]): string => {
  if (!broken) return "The assets appear when it succeeds."
  return broken.length > 0
    ? "The broken assets are marked, and the others are up to date."
    : "These are the last good assets."
}

export const showDiagnostics = (place: HTMLElement, { diagnostics, broken }: BuildNews): void => {
  const failed = hasErrors(diagnostics)
  const errors = diagnostics.filter(({ severity }) => severity === "error")
  const summary = failed
    ? `The build failed with ${count(errors.length, "error")}. ${outcomeOf(broken)}`
    : `The build gave ${count(diagnostics.length, "warning")}.`
  const shown = [...new Set([...errors, ...diagnostics])].slice(0, MOST_SHOWN)
  const isInTheWay = broken !== undefined && broken.length > 0 && innerHeight < LEAST_HEIGHT
  // Whoever has folded the errors away does not want them back with each save.
  const isOpen = place.querySelector<HTMLDetailsElement>(".failed")?.open ?? !isInTheWay
  const details = element(
    "details",
    failed ? { class: "failed", ...((isOpen || !broken) && { open: "" }) } : {},
    element("summary", {}, summary),
    element("pre", { tabindex: "0" }, shown.map((diagnostic) => renderDiagnostic(diagnostic)).join("\n\n"))
  )
  fill(place, diagnostics.length > 0 && details)
}
