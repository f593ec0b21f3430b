/** Text to paste, with a button that copies it. */

import { breakable, element } from "./dom.ts"

/** The clipboard is only there on secure origins. Elsewhere the selection is copied. */
const copyText = async (code: HTMLElement): Promise<boolean> => {
  try {
    await navigator.clipboard.writeText(code.textContent ?? "")
    return true
  } catch {
    getSelection()?.selectAllChildren(code)
    return document.execCommand("copy")
  }
}

export const codeBlock = (heading: HTMLElement, line: string): HTMLElement => {
  const code = element("code", {}, ...breakable(line))
  const button = element("button", { type: "button", "aria-live": "polite" }, "Copy")
  button.onclick = async () => {
    button.textContent = (await copyText(code)) ? "Copied" : "Selected"
    setTimeout(() => button.replaceChildren("Copy"), 2000)
  }
  return element("section", { class: "code" }, heading, button, code)
}
