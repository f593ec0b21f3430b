/** Any other asset: its text if it is text, and a way to save it. */
import type { Asset } from "../../../domain/pack/manifest.ts"
import { nameOf } from "../../../domain/path/path.ts"
import type { AnyAssets, Pack } from "../../runtime/types.ts"
import type { Exhibit } from "../collection.ts"
import { element, fill, notice } from "../page/dom.ts"
import { quote } from "../text.ts"

const MOST_TEXT_BYTES = 100_000

const textOf = (bytes: Uint8Array): string | undefined => {
  const text = new TextDecoder().decode(bytes.subarray(0, MOST_TEXT_BYTES), { stream: true })
  if (text.includes("\0") || text.includes("\ufffd")) return undefined
  return bytes.length > MOST_TEXT_BYTES ? `${text}…` : text
}

export const fileExhibit = async (pack: Pack<AnyAssets>, { id }: Asset): Promise<Exhibit> => {
  const bytes = await pack.bytes(id)
  const text = textOf(bytes)
  // Typed so that a browser saves it, and never runs it as a page of this origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }))
  return {
    facts: [],
    code: `await pack.bytes(${quote(id)})`,
    present: (place) =>
      fill(
        place,
        text === undefined ? notice("status", "This file has no preview") : element("pre", { tabindex: "0" }, text),
        element("div", { class: "tools" }, element("a", { href, download: nameOf(id) }, "Save"))
      ),
    dispose: () => URL.revokeObjectURL(href)
  }
}
