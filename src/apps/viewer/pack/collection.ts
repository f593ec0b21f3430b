/** A game pack in the viewer. Babylon loads only when a model is wanted. */

import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import { aliasOf } from "../../../domain/base/path/logical.ts"
import { nameOf } from "../../../domain/base/path/path.ts"
import { showSize } from "../../../domain/base/text/amounts.ts"
import { downloadsOf } from "../../../domain/deliveries/pack/downloads.ts"
import { totalBytes } from "../../../domain/deliveries/pack/file-record.ts"
import type { Asset } from "../../../domain/deliveries/pack/manifest.ts"
import { distinctFiles, withNeeds } from "../../../domain/deliveries/pack/needs.ts"
import { secondIdsAmong } from "../../../domain/deliveries/pack/second-ids.ts"
import { ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import { openPack } from "../../../entries/runtime.ts"
import { fold } from "../../runtime/library/search.ts"
import type { AnyAssets, AssetStore } from "../../runtime/types.ts"
import type { AnyPack, Collection, Entry, Exhibit, Fact, Selection, Switch, Tiers } from "../collection.ts"
import { fileExhibit, fileThumbnail, sceneKindOf, typeOf } from "./files.ts"
import { flatLinesOf } from "./flat-lines.ts"
import { relationsOf } from "./relations.ts"
import { soundExhibit, soundThumbnail } from "./sounds.ts"
import { findSource, type Source } from "./sources.ts"
import { atlasExhibit, spriteExhibit, spriteThumbnail } from "./sprites.ts"
import { TieredPack } from "./tiers.ts"
import type { createScales } from "./weigh.ts"

const entryOf = (asset: Asset): Entry => ({
  id: asset.id,
  type: typeOf(asset),
  name: nameOf(asset.id) || asset.id
})

/** It says what its document says, in a form that nobody reads. */
const isSidecar = (pack: AnyPack, { id }: Asset): boolean => {
  const owner = ownerOfSidecar(id)
  return owner !== undefined && pack.has(owner)
}

const reachedFrom = (pack: AnyPack, asset: Asset): Asset[] =>
  withNeeds([asset], (id) => (pack.has(id) ? pack.get(id) : undefined))

/** Of an asset that is drawn with what it needs. A scene that does not say what that is may use any file under a root. */
const needsAnyOf = (pack: AnyPack, asset: Asset, ids: ReadonlySet<string>): boolean =>
  asset.needs
    ? reachedFrom(pack, asset).some(({ needs }) => needs?.some((id) => ids.has(id)))
    : sceneKindOf(asset) !== undefined && [...ids].some(aliasOf)

const downloadFacts = (pack: AnyPack, asset: Asset, { reads }: Exhibit): Fact[] => {
  // A packed sprite has no file of its own, and release 0.1 did not record what a scene needs.
  if (asset.files.length === 0 || (sceneKindOf(asset) && !asset.needs)) return []
  const own = reachedFrom(pack, asset).flatMap(downloadsOf(pack.manifest).ownFiles)
  const textures = pack.manifest.sharedTextures?.filter(({ path }) => reads?.has(path)) ?? []
  return [["Download", showSize(totalBytes(distinctFiles([...own, ...textures])))]]
}

const tierSwitches = ({ names, chosen }: Tiers): Switch[] =>
  chosen === undefined ? [] : [{ field: "tier", title: "Tier", options: names.map((value) => ({ value })), chosen }]

const exhibitOf = async (
  pack: AnyPack,
  asset: Asset,
  selection: Selection,
  source: () => Promise<Source>
): Promise<Exhibit> => {
  switch (asset.kind) {
    case "model":
      return (await import("./models.ts")).packModelExhibit(pack, asset, selection, source)
    case "sprite":
      return spriteExhibit(pack, asset, selection)
    case "atlas":
      return atlasExhibit(pack, asset)
    case "sound":
      return soundExhibit(pack, asset, selection)
    default:
      return fileExhibit(pack, asset, selection)
  }
}

export const openPackCollection = async (
  url: string,
  store: AssetStore,
  onDiagnostics: (diagnostics: readonly Diagnostic[]) => void,
  sourceUrl?: string
): Promise<Collection> => {
  const first = await openPack<AnyAssets>(url, { store })
  first.onDiagnostics(onDiagnostics)
  const listeners: ((ids: readonly string[]) => void)[] = []
  const tiers = new TieredPack(
    first,
    (tier) => openPack<AnyAssets>(url, { store, tier }),
    (ids) => {
      pack = tiers.pack
      index = indexed()
      const changed = new Set(ids)
      const users = pack.assets.filter((asset) => !changed.has(asset.id) && needsAnyOf(pack, asset, changed))
      for (const listener of listeners) listener([...ids, ...users.map(({ id }) => id)])
    }
  )
  let pack = first
  const indexed = () => {
    const seconds = secondIdsAmong(pack.assets)
    return pack.assets
      .filter((asset) => !isSidecar(pack, asset) && !seconds.has(asset.id))
      .map((asset) => ({ entry: entryOf(asset), text: fold(asset.id) }))
  }
  let index = indexed()
  let scales: Promise<ReturnType<typeof createScales>> | undefined
  return {
    noun: "pack",
    url: pack.url,
    list: ({ type, text = "" } = {}) => {
      const words = fold(text).match(/\S+/g) ?? []
      return index
        .filter((row) => (!type || row.entry.type === type) && words.every((word) => row.text.includes(word)))
        .map(({ entry }) => entry)
    },
    entry: (id) => entryOf(pack.get(id)),
    onChange: (listener) => void listeners.push(listener),
    tiers,
    weigh: async (weighing) => {
      scales ??= import("./weigh.ts").then((loaded) => loaded.createScales())
      return (await scales)(pack, weighing)
    },
    thumbnail: async (id, signal) => {
      const asset: Asset = pack.get(id)
      if (asset.kind === "model") return (await import("./models.ts")).modelThumbnail(pack, asset, signal)
      if (asset.kind === "sound") return soundThumbnail(pack, asset)
      return asset.kind === "sprite" || asset.kind === "atlas"
        ? spriteThumbnail(pack, asset)
        : fileThumbnail(pack, asset, signal)
    },
    exhibit: async (selection) => {
      const asset: Asset = pack.get(selection.id)
      const exhibit = await exhibitOf(pack, asset, selection, () => findSource(first, asset.id, store, sourceUrl))
      const switches = [...tierSwitches(tiers), ...(exhibit.switches ?? [])]
      const relations = relationsOf(
        asset,
        pack.assets.filter((other) => !isSidecar(pack, other))
      )
      const facts = [...downloadFacts(pack, asset, exhibit), ...exhibit.facts]
      return { ...exhibit, switches, relations, facts, codeIn: flatLinesOf(asset) }
    }
  }
}
