/** A page that shows every item. It is whole without its script, which filters and finds the viewer, and it needs no other file. */
import { DEFAULT_PORT } from "../../../base/default-port.ts"
import { count, showSize } from "../../../base/text/amounts.ts"
import { sortBy } from "../../../base/text/order.ts"
import { type CatalogEntry, type LibraryCatalog, memberOf } from "../catalog.ts"
import { ITEM_TYPES, type Item, type ItemType } from "../items.ts"
import { candidatesToPlay, clipSetsOf, loadingLine, plays, tierWeights, VIEWER_PAGE_NAME } from "../usage.ts"

export const GALLERY_NAME = "index.html"

/** By this the tools know a page that they may replace. */
export const GALLERY_MARK = '<meta name="generator" content="Ashfox library gallery">'

const ORDER: readonly ItemType[] = ["character", "clips", "prop", "material", "texture"]

const escaped = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)

const LOCAL_VIEWER = `http://127.0.0.1:${DEFAULT_PORT}/`

const STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1c2027; --soft: #5a6372; --line: #d9dde4 }
@media (prefers-color-scheme: dark) { :root { --page: #16191f; --card: #20242c; --ink: #e8eaee; --soft: #a0a9b8; --line: #353c49 } }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; padding: 24px; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif }
header { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: baseline; margin-bottom: 20px }
h1 { margin: 0; font-size: 22px }
header p { flex: 1; margin: 0; color: var(--soft); white-space: nowrap }
input, select { padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 16px }
article { overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow-wrap: anywhere }
img, .blank { display: block; width: 100%; height: auto; aspect-ratio: 1; background: #566175 }
article > :not(:first-child) { margin: 8px 12px }
h2 { font-size: 15px }
h2 a { color: inherit }
article > a { display: block }
aside { flex-basis: 100%; color: var(--soft) }
aside code, dialog code { display: inline }
dialog { max-width: 460px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); color: inherit }
small { display: block; color: var(--soft) }
code { display: block; font-size: 12px; user-select: all }
ul { display: flex; flex-wrap: wrap; gap: 4px; padding: 0; list-style: none }
li { padding: 0 8px; border: 1px solid var(--line); border-radius: 10px; color: var(--soft); font-size: 12px }
li:first-child { border-color: var(--soft); color: var(--ink) }
dl { display: flex; flex-wrap: wrap; gap: 0 12px; font-size: 12px; white-space: nowrap }
dt { color: var(--soft) }
dd { margin: 0 }`

const SCRIPT = `
const [search, type, shown] = ["input", "select", "output"].map((name) => document.querySelector(name))
const cards = [...document.querySelectorAll("article")]
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\\p{M}/gu, "")
const filter = () => {
  const words = fold(search.value).split(/\\s+/)
  for (const card of cards) {
    const text = fold(card.dataset.text)
    card.hidden = (type.value !== "" && card.dataset.type !== type.value) || !words.every((word) => text.includes(word))
  }
  const left = cards.filter((card) => !card.hidden).length
  shown.value = left < cards.length ? left + " of " : ""
}
search.hidden = type.hidden = false
addEventListener("input", filter)
addEventListener("pageshow", filter)
// The viewer needs a server. From disk, and from a page outside the library, the links lead to this machine's.
const links = [...document.querySelectorAll("article a")]
if (location.protocol === "file:") for (const link of links) link.href = "${LOCAL_VIEWER}" + link.search
document.querySelector("aside").hidden = !links.some((link) => link.origin !== location.origin)
addEventListener("click", async (event) => {
  const link = event.target.closest("article a")
  if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  const answer = await fetch(link.href, { method: "HEAD" }).catch(() => {})
  if (answer?.status === 404) document.querySelector("dialog").showModal()
  else location.href = link.href
})`

export interface GallerySources {
  /** By id. Only characters and clip sets are looked up. */
  readonly items: ReadonlyMap<string, Item>
  /** Gives the address of an entry's preview, if it has one. */
  readonly pictureOf: (entry: CatalogEntry) => string | undefined
  /** Whether the page lies in the library's own folder. */
  readonly isInLibrary: boolean
}

const performerOf = (id: string, { assets }: LibraryCatalog, items: GallerySources["items"]): string | undefined => {
  const set = items.get(id)
  if (set?.type !== "clips") return undefined
  const characters = Object.keys(assets).filter((other) => assets[other].type === "character")
  return candidatesToPlay(set, characters).find((other) => plays(items.get(other), id))
}

const cardOf = (id: string, catalog: LibraryCatalog, { items, pictureOf, isInLibrary }: GallerySources): string => {
  const entry = catalog.assets[id]
  const { type, name, tags = [], aliases = [] } = entry
  const sets = clipSetsOf(id, items).flatMap((set) => memberOf(catalog.assets, set) ?? [])
  const sizes = tierWeights(entry, sets).flatMap(([tier, weight]) =>
    weight > 0 ? `<div><dt>${tier}</dt><dd>${showSize(weight)}</dd></div>` : []
  )
  const line = loadingLine(type, id, { performer: performerOf(id, catalog, items) })
  const href = escaped(`${isInLibrary ? VIEWER_PAGE_NAME : LOCAL_VIEWER}?item=${encodeURIComponent(id)}`)
  const picture = pictureOf(entry)
  const image = picture ? `<img src="${escaped(picture)}" alt="" loading="lazy">` : '<div class="blank"></div>'
  return [
    `<article id="${escaped(id)}" data-type="${escaped(type)}" data-text="${escaped([id, name, ...tags, ...aliases].join(" "))}">`,
    `<a href="${href}" tabindex="-1" aria-hidden="true">${image}</a>`,
    `<h2><a href="${href}" title="Open it in the viewer">${escaped(name)}</a></h2>`,
    `<ul>${[type, ...tags].map((tag) => `<li>${escaped(tag)}</li>`).join("")}</ul>`,
    `<code>${escaped(line).replaceAll("(", "(<wbr>")}</code>`,
    `<dl>${sizes.join("")}</dl>`,
    sets.length > 0 ? "<small>With its clips</small>" : "",
    type === "character" && !items.has(id) ? "<small>Without its clips</small>" : "",
    "</article>"
  ].join("")
}

export const galleryPage = (catalog: LibraryCatalog, sources: GallerySources): string => {
  const { assets, serial } = catalog
  const entries = sortBy(Object.entries(assets), ([id, { type }]) => `${ORDER.indexOf(type)} ${id}`)
  const options = ITEM_TYPES.filter((type) => entries.some(([, entry]) => entry.type === type))
    .map((type) => `<option>${type}</option>`)
    .join("")
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${GALLERY_MARK}
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Asset library</title>
<style>${STYLE}
</style>
<header>
<h1>Asset library</h1>
<p><output></output>${count(entries.length, "item")}, serial ${serial}</p>
<input type="search" placeholder="Search" aria-label="Search" hidden>
<select aria-label="Type" hidden><option value="">all types</option>${options}</select>
<aside hidden>To open an item in the viewer, first run <code>ashfox view</code> on the library's folder.</aside>
</header>
<main>
${entries.map(([id]) => cardOf(id, catalog, sources)).join("\n")}
</main>
<dialog>
<p>This server has no viewer yet. <code>ashfox view --copy &lt;library&gt;</code> writes one beside this page.</p>
<form method="dialog"><button>Close</button></form>
</dialog>
<script>${SCRIPT}
</script>
</html>
`
}
