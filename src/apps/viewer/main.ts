/** The viewer's page. */

import type { Diagnostic } from "../../domain/base/diagnostic/diagnostic.ts"
import { messageOf } from "../../domain/base/thrown.ts"
import { createStore } from "../../entries/runtime.ts"
import type { Collection } from "./collection.ts"
import { withBroken } from "./pack/broken.ts"
import { readAddress, readSource, writeParameters } from "./page/address.ts"
import { firstPack, followBuilds } from "./page/builds.ts"
import { offerCommands } from "./page/commands.ts"
import { showDiagnostics } from "./page/diagnostics.ts"
import { element, fill, icon, notice } from "./page/dom.ts"
import { listenToKeys } from "./page/keys.ts"
import { watchServer } from "./page/server.ts"
import { Viewer } from "./page/viewer.ts"

const source = readSource()
const noun = source.pack === undefined ? "library" : "pack"
const isNamed = (source.pack ?? source.library) !== undefined

const heading = element("h1", {}, icon("fox"), element("span", {}, source.title ?? "Ashfox"))
const bar = element("header", { class: "bar" }, heading)
const diagnostics = element("div", { class: "diagnostics", role: "status" })
const stopped = element("div", { class: "stopped", role: "status" })
const start = element("main", { class: "start" })

const sourceForm = (): HTMLElement => {
  const input = element("input", {
    "aria-label": "URL of a library or a pack",
    placeholder: "catalog.json or assets.json",
    required: ""
  })
  const form = element("form", {}, input, element("button", {}, "Open"))
  form.onsubmit = (event) => {
    event.preventDefault()
    const url = input.value.trim()
    const kind = /(assets\.json|\.zip)(\?|$)/i.test(url) ? "pack" : "library"
    location.search = String(new URLSearchParams({ [kind]: url }))
  }
  return form
}

const openCollection = async (): Promise<Collection> => {
  // A viewer must show what the server has now, and a kept copy would hide a file that has gone bad there.
  const store = createStore({ cache: false, retries: 1 })
  if (source.pack === undefined) {
    return (await import("./library/collection.ts")).openLibraryCollection(source.library || undefined, store)
  }
  const builds = source.live ? followBuilds(source.live) : undefined
  builds?.follow((build) => showDiagnostics(diagnostics, build))
  if (builds) await firstPack(builds, start)
  const { openPackCollection } = await import("./pack/collection.ts")
  // A pack that the URL names may be another server's, which only the pack itself follows.
  const hear = (all: readonly Diagnostic[]) =>
    builds ?? showDiagnostics(diagnostics, { ok: false, diagnostics: all, broken: [] })
  const pack = await openPackCollection(source.pack || "./", store, hear, source.source)
  return builds ? withBroken(pack, builds) : pack
}

const openViewer = async (): Promise<Viewer> => {
  if (!isNamed) throw new Error("Give the URL of a library or of a pack.")
  const viewer = new Viewer(await openCollection(), source.title ?? "")
  fill(bar, heading, viewer.filters.element, viewer.switches?.element)
  start.replaceWith(viewer.element)
  listenToKeys(viewer)
  addEventListener("popstate", () => viewer.followAddress())
  if (source.item && !readAddress().selection) writeParameters({ item: source.item })
  await viewer.followAddress()
  if (document.activeElement === document.body) viewer.focusBrowser()
  return viewer
}

fill(start, element("div", { class: "spinner", role: "status", "aria-label": "Loading" }))
fill(document.body, bar, stopped, diagnostics, start)
const ready = openViewer()
offerCommands(ready)
let opened: Viewer | undefined
ready
  .then((viewer) => (opened = viewer))
  .catch((cause) => {
    const title = isNamed ? `This ${noun} cannot be opened` : "Nothing is open yet"
    fill(start, notice(isNamed ? "alert" : "status", title, messageOf(cause), sourceForm()))
  })
// A live pack hears of the next build by itself. But a browser never fetches again a script that it failed to import.
watchServer(stopped, () => source.live !== undefined && opened?.hasFailed === false)
