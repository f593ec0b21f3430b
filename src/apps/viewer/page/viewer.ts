/** Ties the grid, the opened item and the URL together. The keys, the mouse and the commands all come through here. */

import { unknownName } from "../../../adapters/engines/errors.ts"
import { quietly } from "../../../domain/base/thrown.ts"
import type { Collection, Entry, Exhibit, Query, Selection, Timeline, Visit } from "../collection.ts"
import { Sizes } from "../sizes/sizes.ts"
import { readAddress, writeParameters, writeSelection } from "./address.ts"
import { Detail } from "./detail.ts"
import { element, fill, notice } from "./dom.ts"
import { Filters } from "./filters.ts"
import { Grid } from "./grid.ts"
import { PackSwitches } from "./pack-switches.ts"
import { createThumbnails } from "./thumbnails.ts"

/** Stands for the scene where a command has put something into it while no item was open. */
const SCENE = { id: "", name: "Scene", type: "" }

/** The page shows why an item failed, so only a command needs to hear of it. */
const shownOnPage = (): void => {}

/** An artist who has paused on a pose sees the same moment after a build, and in another tier. */
const takePose = (timeline: Timeline | undefined, { pose }: Visit): void => {
  if (timeline?.field !== "clip" || timeline.chosen !== pose?.chosen) return
  if (pose.playing) timeline.resume()
  else timeline.pause()
  timeline.seek(Math.min(pose.time, timeline.duration))
}

export class Viewer {
  readonly filters = new Filters(() => this.#search())
  readonly grid: Grid
  readonly detail: Detail
  readonly element: HTMLElement
  /** Only a pack has these two. */
  readonly switches: PackSwitches | undefined
  readonly sizes: Sizes | undefined
  readonly #browser = element("div", { class: "browser" })
  readonly #empty = element("div", { class: "cover" })
  #selection: Selection | undefined
  #exhibit: Exhibit | undefined
  #visit: Visit = {}
  #hasFailed = false
  /** Counts openings, so that one that has been overtaken knows. */
  #turn = 0

  constructor(
    readonly collection: Collection,
    private readonly title: string
  ) {
    const open = (id: string) => this.show({ id }).catch(shownOnPage)
    const thumbnail: Collection["thumbnail"] = (id, signal) => this.#noting(collection.thumbnail(id, signal))
    this.grid = new Grid(createThumbnails({ thumbnail }), open)
    const choose = (field: keyof Selection, value: string) =>
      this.#selection && this.show({ ...this.#selection, [field]: value || undefined }).catch(shownOnPage)
    this.detail = new Detail({
      close: () => this.close(),
      choose,
      // The list of clips stays while another form of the item loads.
      play: (field, value) => (this.timeline ? this.play(value) : choose(field, value)),
      open
    })
    const { weigh } = collection
    if (weigh) {
      this.switches = new PackSwitches(
        (view) => this.openView(view),
        (tier) => this.#chooseTier(tier).catch(shownOnPage)
      )
      this.sizes = new Sizes((weighing) => this.#noting(weigh(weighing)), open)
    }
    fill(this.#browser, this.grid.element, this.#empty, this.sizes?.element)
    this.element = element("main", {}, this.#browser, this.detail.element)
    collection.onChange?.((ids) => this.refresh(ids))
  }

  get selection(): Selection | undefined {
    return this.#selection
  }

  get timeline(): Timeline | undefined {
    return this.#exhibit?.timeline
  }

  /** Whether anything has failed to load since the page opened. */
  get hasFailed(): boolean {
    return this.#hasFailed
  }

  /** In the narrow layout, an open item takes the place of the grid and the bar. */
  get isBrowserHidden(): boolean {
    return this.#browser.clientWidth === 0
  }

  /** Shows what the URL says. */
  async followAddress(): Promise<void> {
    const { selection, tier, view, ...query } = readAddress()
    this.filter(query)
    this.#showView(view)
    try {
      await this.#chooseTier(tier, selection)
    } catch {
      return
    }
    if (selection) await this.#load(selection).catch(shownOnPage)
    else this.#unload()
  }

  /** Each change of view is a step in the history. */
  openView(view: string): void {
    writeParameters({ view }, true)
    this.#showView(view)
  }

  /** Gives the keys to the grid, or to the sizes in its place. */
  focusBrowser(): void {
    if (this.sizes?.isShown) this.sizes.focus()
    else this.grid.element.focus()
  }

  filter(query: Query): void {
    this.filters.offer(this.collection.list(), query)
    this.#search()
  }

  refresh(changed: readonly string[]): void {
    this.filters.offer(this.collection.list(), this.filters.query)
    this.grid.update(this.#matches(), changed)
    this.#markTier()
    this.sizes?.refresh()
    if (this.#selection && changed.includes(this.#selection.id)) this.#load(this.#selection).catch(shownOnPage)
  }

  async show(selection: Selection): Promise<Exhibit> {
    if (selection.tier) await this.#chooseTier(selection.tier, selection)
    this.#write(selection)
    return this.#load(selection)
  }

  play(value: string): void {
    const [timeline, selection] = [this.timeline, this.#selection]
    if (!selection) throw new RangeError("No item is open. Show one first.")
    const values = timeline?.options.map((option) => option.value) ?? []
    if (!timeline || !values.includes(value)) {
      throw unknownName(`"${selection.id}"`, timeline?.field ?? "clip", value, values)
    }
    timeline.play(value)
    this.detail.markPlaying(timeline)
    this.#selection = { ...selection, [timeline.field]: value }
    this.#write(this.#selection)
  }

  close(): void {
    this.#write(undefined)
    this.#unload()
  }

  /** The stage, which opens empty if it must. */
  revealStage(): HTMLElement {
    if (this.detail.element.hidden) {
      this.detail.begin(SCENE, false)
      this.detail.end()
    }
    return this.detail.stage
  }

  /** A pack's default tier is not in the URL. */
  #tierOf(selection: Selection | undefined): string | undefined {
    const { tiers } = this.collection
    if (!tiers) return selection?.tier
    return tiers.chosen === tiers.names[0] ? undefined : tiers.chosen
  }

  #write(selection: Selection | undefined): void {
    writeSelection(selection, this.#tierOf(selection))
  }

  #markTier(): void {
    if (!this.collection.tiers) return
    this.switches?.offer(this.collection.tiers)
    writeParameters({ tier: this.#tierOf(undefined) })
  }

  async #noting<A>(loading: Promise<A>): Promise<A> {
    try {
      return await loading
    } catch (cause) {
      this.#hasFailed = true
      throw cause
    }
  }

  /** Of a pack. A failure takes the place of `item`, which was to be shown in that tier. */
  async #chooseTier(tier: string | undefined, item = this.#selection): Promise<void> {
    const { tiers } = this.collection
    if (!tiers) return
    try {
      await this.#noting(tiers.choose(tier))
    } catch (cause) {
      this.#begin(item, item?.id ?? `Tier ${tier}`)
      const retry = (): unknown =>
        (item ? this.show({ ...item, tier }) : this.#chooseTier(tier).then(() => this.close())).catch(shownOnPage)
      this.detail.fail({ title: `The tier "${tier}" cannot be opened`, cause, retry, asked: { ...item, tier } })
      throw cause
    } finally {
      this.#markTier()
    }
  }

  #showView(view: string | undefined): void {
    const isSizes = view === "sizes" && this.sizes !== undefined
    this.switches?.checkView(isSizes ? view : "")
    for (const part of [this.grid.element, this.#empty, this.filters.element]) part.hidden = isSizes
    this.sizes?.follow(isSizes)
  }

  #matches(): readonly Entry[] {
    const entries = this.collection.list(this.filters.query)
    const { noun } = this.collection
    const advice = noun === "library" ? '"ashfox library make" fills one.' : "Its sources hold no asset."
    const nothing = (): HTMLElement =>
      this.collection.list().length === 0
        ? notice("status", `This ${noun} is empty`, advice)
        : notice("status", "Nothing matches", "Try fewer words, or another type.")
    fill(this.#empty, entries.length === 0 && nothing())
    this.filters.tally(entries.length)
    return entries
  }

  #search(): void {
    const { type, text } = this.filters.query
    writeParameters({ type, q: text })
    this.grid.list(this.#matches())
  }

  #replace(selection: Selection | undefined): number {
    const { timeline } = this
    if (selection?.id !== this.#selection?.id || !selection) {
      this.collection.clearScene?.()
      this.#visit = {}
    } else if (timeline) {
      const { chosen, time, playing } = timeline
      this.#visit.pose = { chosen, time, playing }
    }
    this.#exhibit?.dispose()
    this.#exhibit = undefined
    // A pack's tier is the page's, and may change while the item is open.
    this.#selection = selection && this.collection.tiers ? { ...selection, tier: undefined } : selection
    this.grid.markOpened(selection?.id)
    this.sizes?.markOpened(selection?.id)
    document.title = [selection?.id, this.title, "Ashfox"].filter(Boolean).join(" · ")
    return ++this.#turn
  }

  /** Ends what was shown, and heads the panel for what comes. Gives the turn. */
  #begin(selection: Selection | undefined, name: string): number {
    const again = selection !== undefined && selection.id === this.#selection?.id
    const turn = this.#replace(selection)
    const id = selection?.id ?? ""
    this.detail.begin(quietly(() => this.collection.entry(id)) ?? { id, name, type: "" }, again)
    if (!again && this.isBrowserHidden) this.detail.element.focus()
    return turn
  }

  async #load(selection: Selection): Promise<Exhibit> {
    const { id } = selection
    const wasOpen = id === this.#selection?.id
    const turn = this.#begin(selection, id)
    try {
      this.collection.entry(id)
    } catch (cause) {
      const advice = "The last build has no such asset. It opens again if it comes back."
      this.detail.fail(wasOpen ? { title: "This item is gone", cause: advice } : { cause })
      throw cause
    }
    try {
      const exhibit = await this.#noting(this.collection.exhibit(selection))
      if (turn !== this.#turn) {
        exhibit.dispose()
        throw new Error(`"${id}" was closed before it had loaded.`)
      }
      this.#exhibit = exhibit
      this.#visit.variant = selection.variant
      takePose(exhibit.timeline, this.#visit)
      this.detail.show(exhibit, this.#visit)
      return exhibit
    } catch (cause) {
      if (turn !== this.#turn) throw cause
      this.#replace(selection)
      const asked = { ...selection, tier: this.collection.tiers?.chosen ?? selection.tier }
      this.detail.fail({ cause, asked, retry: () => this.#load(selection).catch(shownOnPage) })
      throw cause
    }
  }

  #unload(): void {
    const { activeElement, body } = document
    const hadFocus = activeElement === body || this.detail.element.contains(activeElement)
    this.detail.hide()
    this.#replace(undefined)
    if (hadFocus) this.focusBrowser()
  }
}
