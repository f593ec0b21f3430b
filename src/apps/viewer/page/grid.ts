/** A list box of tiles. Only the rows on screen exist, so its cost does not grow with the library. */
import type { Entry } from "../collection.ts"
import { breakable, element, icon } from "./dom.ts"
import { faultLabel } from "./fault.ts"
import type { Thumbnails } from "./thumbnails.ts"

/** In CSS pixels. */
const GAP = 12
const NARROWEST_TILE = 136
const CAPTION_HEIGHT = 48

interface Tile {
  readonly element: HTMLElement
  readonly leaving: AbortController
}

export class Grid {
  readonly #sheet = element("div", { role: "presentation" })
  readonly element = element("div", { class: "grid", role: "listbox", tabindex: "0", "aria-label": "Items" })
  /** By id. */
  readonly #tiles = new Map<string, Tile>()
  #entries: readonly Entry[] = []
  /** The index of the entry that the keys move. */
  #cursor = 0
  #opened: string | undefined
  #columns = 1
  #side = NARROWEST_TILE
  #serial = 0

  constructor(
    private readonly thumbnails: Thumbnails,
    private readonly open: (id: string) => void
  ) {
    this.element.append(this.#sheet)
    this.element.onscroll = () => this.#draw()
    new ResizeObserver(() => this.#resize()).observe(this.element)
  }

  get #pitch(): number {
    return this.#side + CAPTION_HEIGHT + GAP
  }

  /** A new search starts from the top. */
  list(entries: readonly Entry[]): void {
    this.#entries = entries
    this.#cursor = 0
    this.element.scrollTop = 0
    this.#draw()
  }

  /** After a build, which keeps the place. */
  update(entries: readonly Entry[], changed: readonly string[]): void {
    const id = this.#entries[this.#cursor]?.id
    this.thumbnails.forget(changed)
    for (const one of changed) this.#remove(one)
    this.#entries = entries
    this.#cursor = Math.max(0, this.#indexOf(id))
    this.#draw()
  }

  markOpened(id: string | undefined): void {
    const index = id === this.#opened ? -1 : this.#indexOf(id)
    this.#opened = id
    if (index >= 0) this.#moveTo(index)
    else this.#draw()
  }

  /** Whether the key was one of the grid's. */
  press(key: string): boolean {
    const [at, columns, last] = [this.#cursor, this.#columns, this.#entries.length - 1]
    if (last < 0) return false
    if (key === "Enter") {
      this.open(this.#entries[at].id)
      return true
    }
    const page = columns * Math.max(1, Math.floor(this.element.clientHeight / this.#pitch))
    const inLastRow = Math.floor(at / columns) === Math.floor(last / columns)
    const target = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at < columns ? at : at - columns,
      ArrowDown: inLastRow ? at : at + columns,
      PageUp: Math.max(at - page, at % columns),
      PageDown: at + page,
      Home: 0,
      End: last
    }[key]
    if (target !== undefined) this.#moveTo(Math.max(0, Math.min(target, last)))
    return target !== undefined
  }

  #indexOf(id: string | undefined): number {
    return this.#entries.findIndex((entry) => entry.id === id)
  }

  #moveTo(index: number): void {
    this.#cursor = index
    this.#fitSheet()
    const { scrollTop, clientHeight } = this.element
    const top = Math.floor(index / this.#columns) * this.#pitch
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + this.#pitch + GAP - clientHeight))
    this.#draw()
  }

  #resize(): void {
    const width = this.element.clientWidth - GAP
    if (width <= 0) return
    const before = this.#columns
    // Wide screens get larger tiles, and not just more of them.
    this.#columns = Math.max(1, Math.floor(width / (NARROWEST_TILE + GAP + (width > 900 ? 32 : 0))))
    this.#side = Math.floor(width / this.#columns) - GAP
    if (before === this.#columns) this.#draw()
    else this.#moveTo(this.#cursor)
  }

  #fitSheet(): void {
    this.#sheet.style.height = `${Math.ceil(this.#entries.length / this.#columns) * this.#pitch + GAP}px`
  }

  #draw(): void {
    this.#fitSheet()
    const { scrollTop, clientHeight } = this.element
    const first = Math.max(0, Math.floor(scrollTop / this.#pitch) - 1) * this.#columns
    const end = (Math.ceil((scrollTop + clientHeight) / this.#pitch) + 1) * this.#columns
    // The cursor's tile stays, since a screen reader is told that it has the focus.
    const wanted = [...new Set([...Array.from({ length: end - first }, (_, at) => first + at), this.#cursor])].filter(
      (index) => index < this.#entries.length
    )
    const ids = new Set(wanted.map((index) => this.#entries[index].id))
    for (const id of this.#tiles.keys()) if (!ids.has(id)) this.#remove(id)
    this.element.removeAttribute("aria-activedescendant")
    for (const index of wanted) this.#place(index)
  }

  #place(index: number): void {
    const entry = this.#entries[index]
    const tile = (this.#tiles.get(entry.id) ?? this.#create(entry)).element
    const [column, row] = [index % this.#columns, Math.floor(index / this.#columns)]
    Object.assign(tile.style, {
      left: `${GAP + column * (this.#side + GAP)}px`,
      top: `${GAP + row * this.#pitch}px`,
      width: `${this.#side}px`,
      height: `${this.#side + CAPTION_HEIGHT}px`
    })
    tile.ariaPosInSet = String(index + 1)
    tile.ariaSetSize = String(this.#entries.length)
    tile.ariaSelected = String(entry.id === this.#opened)
    tile.classList.toggle("cursor", index === this.#cursor)
    if (index === this.#cursor) this.element.setAttribute("aria-activedescendant", tile.id)
  }

  #create(entry: Entry): Tile {
    const { id, name, type } = entry
    const picture = element("div", { class: "picture" }, icon(type))
    const attributes = { id: `tile-${this.#serial++}`, class: "tile", role: "option", title: id, "data-id": id }
    const caption = [element("strong", {}, ...breakable(name)), element("small", {}, type), faultLabel(entry)]
    const tile = { element: element("div", attributes, picture, ...caption), leaving: new AbortController() }
    tile.element.onclick = () => this.open(id)
    const { signal } = tile.leaving
    this.thumbnails.get(id, signal).then((blob) => {
      if (!blob || signal.aborted) return
      const image = element("img", { alt: "", draggable: "false", src: URL.createObjectURL(blob) })
      image.onerror = () => URL.revokeObjectURL(image.src)
      image.onload = () => {
        URL.revokeObjectURL(image.src)
        picture.replaceChildren(image)
      }
    })
    this.#tiles.set(id, tile)
    this.#sheet.append(tile.element)
    return tile
  }

  #remove(id: string): void {
    const tile = this.#tiles.get(id)
    tile?.leaving.abort()
    tile?.element.remove()
    this.#tiles.delete(id)
  }
}
