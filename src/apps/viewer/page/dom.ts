/** All that the page shows is made here, from nodes and text, so no name in a catalog can become markup. */

type Child = Node | string | false | undefined

export const element = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => {
  const made = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value)
  fill(made, ...children)
  return made
}

export const fill = (parent: Element, ...children: Child[]): void =>
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined))

/** A name or a path, which wraps between its words before it would within one. */
export const breakable = (text: string): (Node | string)[] =>
  text
    .split(/(?<=[_/(])|(?<=[^.])(?=\.[A-Za-z])|(?<=[a-z])(?=[A-Z])/)
    .flatMap((word, at) => (at > 0 ? [document.createElement("wbr"), word] : word))

const CUBE = "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9"
const GRID = "M4 4h16v16H4zM4 12h16M12 4v16"
const PICTURE = "M4 4h16v16H4zM4 16l5-5 4 4 2-2 5 5M15 8.5h.1"

/** Strokes on a square of 24. Each type of item has one under its own name. */
const ICONS = new Map(
  Object.entries({
    model: CUBE,
    character: "M12 3a2.5 2.5 0 100 5 2.5 2.5 0 000-5M5 11h14M12 11v4l-4 6M12 15l4 6",
    material: "M12 3a9 9 0 100 18 9 9 0 000-18M7 11a5 5 0 014-4",
    texture: PICTURE,
    sprite: PICTURE,
    atlas: GRID,
    clips: "M3 5h18v14H3zM10 9l5 3-5 3z",
    sound: "M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2",
    map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
    tileset: GRID,
    sheet: GRID,
    svg: PICTURE,
    sky: "M3 17h18M7 17a5 5 0 0110 0M12 6v2M4.5 9.5L6 11M19.5 9.5L18 11",
    font: "M5 20l7-16 7 16M8 14h8",
    file: "M6 3h8l4 4v14H6zM14 3v4h4",
    fox: "M3 3l6 4h6l6-4 1 10-10 9-10-9zM8 12.5l1 1M16 12.5l-1 1",
    close: "M6 6l12 12M18 6L6 18",
    play: "M8 5l11 7-11 7z",
    pause: "M8 5v14M16 5v14",
    plus: "M5 12h14M12 5v14",
    minus: "M5 12h14",
    frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"
  })
)

const SVG = "http://www.w3.org/2000/svg"

export const icon = (name: string): SVGElement => {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")]
  svg.setAttribute("viewBox", "0 0 24 24")
  svg.setAttribute("aria-hidden", "true")
  path.setAttribute("d", ICONS.get(name) ?? CUBE)
  svg.append(path)
  return svg
}

export const iconButton = (name: string, label: string, onclick: () => void): HTMLButtonElement =>
  Object.assign(element("button", { type: "button", class: "icon", "aria-label": label, title: label }, icon(name)), {
    onclick
  })

export const notice = (role: "status" | "alert", heading: string, ...details: Child[]): HTMLElement =>
  element(
    "div",
    { class: "notice", role },
    element("h2", {}, heading),
    ...details.map((detail) => (typeof detail === "string" ? element("p", {}, detail) : detail))
  )

export const prefersStill = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches

/** Calls `draw` in every frame from the next one on, until `node` has left the page. */
export const whileOnPage = (node: Node, draw: () => void): void =>
  void requestAnimationFrame(() => {
    if (!node.isConnected) return
    whileOnPage(node, draw)
    draw()
  })
