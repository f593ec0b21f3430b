/** The line that loads an item, in the engine that the user has chosen. */

import { quietly } from "../../../domain/base/thrown.ts"
import type { Exhibit } from "../collection.ts"
import { codeBlock } from "./code-block.ts"
import { breakable, element, fill } from "./dom.ts"

const ENGINES = [
  ["three", "three.js, Babylon"],
  ["pixi", "PixiJS"],
  ["phaser", "Phaser"]
] as const

const STORED_AS = "ashfox-engine"

/** A browser may refuse its storage. The choice then lasts as long as the page. */
let chosen = quietly(() => localStorage.getItem(STORED_AS))

/** An item that the chosen engine cannot load shows another's line, and the choice stays for the next. */
export const loadingLineBlock = (code: string, codeIn: Exhibit["codeIn"]): HTMLElement => {
  const lines = { three: code, ...codeIn }
  const engines = ENGINES.filter(([engine]) => lines[engine] !== undefined)
  const select = element(
    "select",
    { "aria-label": "Engine" },
    ...engines.map(([value, label]) => element("option", { value }, label))
  )
  select.selectedIndex = Math.max(
    0,
    engines.findIndex(([engine]) => engine === chosen)
  )
  select.disabled = engines.length === 1
  const line = (): string => lines[engines[select.selectedIndex][0]] ?? code
  const block = codeBlock(element("div", { class: "engine" }, element("h3", {}, "Load it"), select), line())
  select.onchange = () => {
    chosen = select.value
    quietly(() => localStorage.setItem(STORED_AS, select.value))
    fill(block.querySelector("code") as Element, ...breakable(line()))
  }
  return block
}
