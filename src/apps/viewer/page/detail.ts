/** The opened item: its stage, and the panel beside it. */

import { messageOf } from "../../../domain/base/thrown.ts"
import { AssetError } from "../../runtime/types.ts"
import type { Entry, Exhibit, Selection, Switch, Timeline, Visit } from "../collection.ts"
import { cueList } from "./cue-list.ts"
import { breakable, element, fill, iconButton, notice } from "./dom.ts"
import { loadingLineBlock } from "./loading-line.ts"
import { type OptionGroup, optionGroup } from "./options.ts"
import { relationList } from "./relation-list.ts"
import { createTransport } from "./transport.ts"

export interface DetailActions {
  close(): void
  choose(field: Switch["field"], value: string): void
  play(field: Timeline["field"], value: string): void
  open(id: string): void
}

export interface Failure {
  readonly cause: unknown
  readonly title?: string
  /** The choices that failed. With them the item's switches stay, as the way back to what did load. */
  readonly asked?: Partial<Selection>
  readonly retry?: () => unknown
}

const failureNotice = ({ cause, title = "This item cannot be shown", retry }: Failure): HTMLElement => {
  const button = retry && Object.assign(element("button", { type: "button" }, "Try again"), { onclick: retry })
  if (!(cause instanceof AssetError && cause.code === "load.integrity")) {
    return notice("alert", title, messageOf(cause), button)
  }
  const advice = "It was damaged or replaced after it was built. Build it, or upload it, again."
  return notice("alert", "A file failed its hash check", advice, element("small", {}, cause.message), button)
}

/** Finds the control again once it has been made anew. */
const selectorOf = (control: Element): string => {
  if (control.matches("[type=radio]")) return `[name=${control.getAttribute("name")}]:checked`
  return control.ariaLabel ? `[aria-label=${CSS.escape(control.ariaLabel)}]` : ".stage [tabindex]"
}

export class Detail {
  readonly stage = element("div", { class: "stage" })
  readonly #cover = element("div", { class: "cover" })
  readonly #playback = element("div")
  readonly #heading = element("div")
  readonly #body = element("div", { class: "panel" })
  readonly element = element("section", { class: "detail", tabindex: "-1", hidden: "" })
  readonly #cues = element("section", { class: "cues" })
  #timelineOptions: OptionGroup | undefined
  /** Those of the item's last exhibit. */
  #switches: readonly Switch[] = []
  /** Selects the control that had the focus when the item began to load again. */
  #focused: string | undefined

  constructor(private readonly actions: DetailActions) {
    const head = element("header", {}, this.#heading, iconButton("close", "Close (Escape)", actions.close))
    const view = element("div", { class: "view" }, this.stage, this.#cover, this.#playback)
    fill(this.element, head, view, this.#body)
  }

  /** Another form of the same item keeps the panel while it loads, so that a switch keeps the focus. */
  begin({ id, name, type, tags = [] }: Entry, again: boolean): void {
    Object.assign(this.element, { hidden: false, ariaLabel: name, ariaBusy: "true" })
    const labels = [type, ...tags].map((tag) => tag !== "" && element("li", {}, tag))
    const list = element("ul", { "aria-label": "Type and tags" }, ...labels)
    fill(this.#heading, element("h2", {}, ...breakable(name)), element("code", { class: "id" }, ...breakable(id)), list)
    this.#noteFocus()
    fill(this.#cover, element("div", { class: "spinner", role: "status", "aria-label": "Loading" }))
    // What it played has been freed.
    this.#playback.inert = this.#cues.inert = true
    if (again) return
    this.#switches = []
    this.#focused &&= ".detail"
    for (const part of [this.stage, this.#playback, this.#body]) fill(part)
    this.#returnFocus()
  }

  /** Takes the spinner away. */
  end(): void {
    this.element.ariaBusy = "false"
    fill(this.#cover)
  }

  show(exhibit: Exhibit, visit: Visit): void {
    const { facts, switches = [], timeline, relations = [], code, codeIn } = exhibit
    this.#noteFocus()
    this.#switches = switches
    // First, since the stage's height depends on it.
    fill(this.#playback, timeline && createTransport(timeline))
    this.#playback.inert = this.#cues.inert = false
    exhibit.present(this.stage, visit)
    this.#timelineOptions =
      timeline &&
      optionGroup("timeline", timeline.title, timeline.options, (value) => this.actions.play(timeline.field, value))
    const rows = facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])
    fill(
      this.#body,
      code !== undefined && loadingLineBlock(code, codeIn),
      ...switches.map((one) => this.#groupOf(one)),
      this.#timelineOptions?.element,
      timeline && this.#cues,
      element("section", {}, element("h3", {}, "Details"), element("dl", {}, ...rows)),
      ...relations.map((relation) => relationList(relation, this.actions.open))
    )
    if (timeline) this.markPlaying(timeline)
    this.end()
    this.#returnFocus()
  }

  markPlaying(timeline: Timeline): void {
    this.#timelineOptions?.check(timeline.chosen)
    fill(this.#cues, ...cueList(timeline))
  }

  /** Nothing stays that was said of the last exhibit: no line, no size and no clip. */
  fail(failure: Failure): void {
    const { asked } = failure
    this.#noteFocus()
    this.end()
    for (const part of [this.stage, this.#playback]) fill(part)
    const groups = (asked ? this.#switches : []).map(({ options, ...rest }) =>
      this.#groupOf({
        ...rest,
        options: options.map(({ value, label }) => ({ value, label })),
        chosen: asked?.[rest.field] ?? (rest.field === "tier" ? rest.chosen : "")
      })
    )
    fill(this.#body, ...groups)
    fill(this.#cover, failureNotice(failure))
    this.#returnFocus()
  }

  /** Passes a key to the picture or the 3D view, wherever the focus is. Gives whether it was one of theirs. */
  press(key: string): boolean {
    const event = new KeyboardEvent("keydown", { key, cancelable: true })
    return this.stage.querySelector(".scene, .easel")?.dispatchEvent(event) === false
  }

  hide(): void {
    this.element.hidden = true
    this.#focused = undefined
    for (const part of [this.stage, this.#cover, this.#playback, this.#body]) fill(part)
  }

  #groupOf({ field, title, options, chosen }: Switch): HTMLElement {
    const group = optionGroup(field, title, options, (value) => this.actions.choose(field, value))
    group.check(chosen)
    return group.element
  }

  #noteFocus(): void {
    const { activeElement, body } = document
    if (!activeElement || activeElement === body) return
    this.#focused = this.element.contains(activeElement) ? selectorOf(activeElement) : undefined
  }

  #returnFocus(): void {
    if (this.#focused && document.activeElement === document.body) {
      const control = this.element.querySelector<HTMLElement>(this.#focused) ?? this.element
      control.focus({ preventScroll: true })
    }
    this.#focused = undefined
  }
}
