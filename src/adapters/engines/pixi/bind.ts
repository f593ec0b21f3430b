/** Makes a pack's ids aliases of Pixi's `Assets`, and its groups bundles. */

import {
  Assets,
  Cache,
  ExtensionType,
  extensions,
  getFontFamilyName,
  type LoaderParser,
  LoaderParserPriority,
  type ResolveURLParser,
  Spritesheet
} from "pixi.js"
import { quietly } from "../../../domain/base/thrown.ts"
import { totalBytes } from "../../../domain/deliveries/pack/file-record.ts"
import type { Asset } from "../../../domain/deliveries/pack/manifest.ts"
import { secondIdsAmong } from "../../../domain/deliveries/pack/second-ids.ts"
import { fontResource } from "../flat/font.ts"
import { createHoldings, type Held, type ReloadOptions, type Resource } from "../flat/holdings.ts"
import { type FlatPack, membersOfGroup, plainFormOf } from "../flat/pack.ts"
import { forgetSkeletons, soundResource, spineAtlasResource, svgResource, type Wanted } from "./add-ons.ts"
import { bitmapFontResource } from "./bitmap-font.ts"
import { levelResource, mapResource } from "./levels.ts"
import { refreshShown } from "./shown.ts"
import { sheetResource, spriteResource } from "./sprites.ts"

const resourceOf = (
  pack: FlatPack,
  id: string,
  wanted: Wanted,
  onError: (error: unknown) => void
): Resource<unknown> => {
  const [asset, { data }] = [pack.get(id), wanted]
  if (asset.kind === "sprite") return spriteResource(pack, id, data.scaleMode)
  if (asset.kind === "sound") return soundResource(pack, id, wanted, onError)
  switch (asset.kind === "file" && asset.format) {
    case "sheet":
    case "multi-atlas":
      return sheetResource(pack, id, data.cachePrefix)
    case "bitmap-font":
      return bitmapFontResource(pack, id)
    case "tiled-map":
      return mapResource(pack, id)
    case "tiled-world":
    case "ldtk-project":
    case "ldtk-level":
      return levelResource(pack, id)
    case "spine-atlas":
      return spineAtlasResource(pack, id)
    case "svg":
      return svgResource(pack, id, data)
    case "font":
      return fontResource(pack, id, data.family ?? getFontFamilyName(id))
    default:
      return { load: () => pack[plainFormOf(asset)](id) }
  }
}

/** So that a loading bar moves by bytes. A packed sprite has its share of its page, and a stream is not waited for. */
const progressSizeOf = (pack: FlatPack, asset: Asset): number => {
  if (asset.kind === "sound" && asset.stream) return 1
  const page = asset.kind === "sprite" && asset.atlas !== undefined ? pack.get(asset.atlas) : undefined
  if (asset.kind !== "sprite" || !asset.frame || page?.kind !== "atlas") return totalBytes(asset.files)
  return Math.ceil((totalBytes(page.files) * asset.frame.width * asset.frame.height) / (page.width * page.height))
}

const isOfSpine = (pack: FlatPack, id: string): boolean => {
  const asset = pack.has(id) ? pack.get(id) : undefined
  return asset?.kind === "file" && (asset.format === "spine-atlas" || asset.format === "spine-skeleton")
}

export interface PixiOptions extends ReloadOptions {
  /** More names for an asset, which work wherever its id does. One that is an id, or that two assets ask for, is left out. */
  readonly aliases?: (id: string) => readonly string[]
}

/** By id: the id, and then its other names. */
const namesOf = (pack: FlatPack, aliases: PixiOptions["aliases"]): Map<string, string[]> => {
  const { assets } = pack.manifest
  // A second id would contest each name of the first.
  const seconds = secondIdsAmong(aliases ? assets : [])
  const wanted = assets.map(({ id }) => [id, seconds.has(id) ? [] : [...new Set(aliases?.(id))]] as const)
  const counts = new Map<string, number>()
  for (const alias of wanted.flatMap(([, all]) => all)) counts.set(alias, (counts.get(alias) ?? 0) + 1)
  const isFree = (alias: string): boolean => counts.get(alias) === 1 && !pack.has(alias)
  return new Map(wanted.map(([id, all]) => [id, [id, ...all.filter(isFree)]]))
}

let bindings = 0

export const bindPixi = (pack: FlatPack, { aliases, onReload, onError = console.error }: PixiOptions = {}) => {
  const name = `ashfox-${++bindings}`
  /** By URL, as Pixi's loader knows them. */
  const loaded = new Map<string, { id: string; keys: string[]; held: Held<unknown> }>()
  const registered = new Set<string>()
  /** All that Pixi's resolver has from here, with the names that it makes for a bundle's assets. */
  const added = new Set<string>()
  let ownAliases = 0

  /**
   * Each group has a URL of its own for an asset, so that unloading one level spares what it shares with the next.
   * It ends in no extension, by which another parser would claim it.
   */
  const urlOf = (id: string, group = ""): string =>
    `${name}:/${encodeURIComponent(id)}/in-${encodeURIComponent(group).replaceAll(".", "%2E")}`

  const register = (): void => {
    const names = namesOf(pack, aliases)
    const entryFor = (asset: Asset, group?: string) => {
      const { id } = asset
      const alias = names.get(id) ?? [id]
      for (const one of group === undefined ? alias : alias.flatMap((own) => [own, `${group}-${own}`])) {
        // Pixi warns of an alias that is added twice.
        Assets.resolver.removeAlias(one)
        added.add(one)
      }
      registered.add(id)
      return { alias, src: urlOf(id, group), progressSize: progressSizeOf(pack, asset) }
    }
    const { assets, groups = {} } = pack.manifest
    // The last entry of an id is what the id alone stands for, so `unload` also undoes a bundle's load.
    Assets.add(assets.map((asset) => entryFor(asset)))
    for (const group of Object.keys(groups)) {
      Assets.addBundle(
        group,
        membersOfGroup(pack, group).map((asset) => entryFor(asset, group))
      )
    }
  }

  /** Pixi's cache has an asset under its aliases, and a sheet's frames under their names, whoever else has them. */
  const cacheAgain = (all: readonly (readonly [string, { keys: string[]; held: Held<unknown> }])[]): void => {
    for (const [url] of all) if (Cache.has(url)) Cache.remove(url)
    for (const [url, { keys, held }] of all) {
      Cache.set(keys, held.value)
      const known = Assets.loader.promiseCache[url]
      if (known) known.promise = Promise.resolve(held.value)
    }
  }

  const unsubscribe = pack.onChange(register)
  const holdings = createHoldings(pack, {
    onError,
    onReload: (ids) => {
      cacheAgain([...loaded].filter(([url]) => Cache.has(url)))
      for (const { id, keys } of loaded.values()) if (isOfSpine(pack, id)) keys.forEach(forgetSkeletons)
      refreshShown()
      onReload?.(ids)
    }
  })

  const loader: LoaderParser = {
    id: name,
    name,
    extension: { type: ExtensionType.LoadParser, priority: LoaderParserPriority.High, name },
    test: (url) => url.startsWith(`${name}:`),
    load: async <Value>(url: string, { alias = [], data = {} }: { alias?: string[]; data?: object } = {}) => {
      const id = decodeURIComponent(url.split("/")[1])
      const wanted = { alias: alias[0] ?? id, data }
      const key = JSON.stringify([
        id,
        quietly(() => JSON.stringify(data)),
        pack.get(id).kind === "sound" && wanted.alias
      ])
      const held = await holdings.take({ key, id, create: () => resourceOf(pack, id, wanted, onError) })
      loaded.get(url)?.held.release()
      loaded.set(url, { id, keys: [url, ...alias], held })
      return held.value as Value
    },
    unload: (value, { src = "" } = {}) => {
      const { id = "", keys = [], held } = loaded.get(src) ?? {}
      loaded.delete(src)
      // Another asset of the same call may have cached it again.
      if (Cache.has(src)) Cache.remove(src)
      if (isOfSpine(pack, id)) keys.forEach(forgetSkeletons)
      held?.release()
      const linked: unknown[] = value instanceof Spritesheet ? value.linkedSheets : []
      cacheAgain([...loaded].filter(([, other]) => other.id === id || linked.includes(other.held.value)))
    }
  }

  /** For an alias of the game's own, as in `Assets.add({ alias: "coin", src: "ui/coin.png" })`. */
  const resolver: ResolveURLParser = {
    extension: { type: ExtensionType.ResolveParser, priority: LoaderParserPriority.High, name },
    test: (src) => registered.has(src),
    parse: (id) => ({ src: `${urlOf(id)}/alias-${++ownAliases}` })
  }

  extensions.add(loader, resolver)
  register()

  return (): void => {
    unsubscribe()
    extensions.remove(loader, resolver)
    for (const url of loaded.keys()) {
      if (Cache.has(url)) Cache.remove(url)
      delete Assets.loader.promiseCache[url]
    }
    for (const alias of added) Assets.resolver.removeAlias(alias)
    for (const group of Object.keys(pack.manifest.groups ?? {})) Assets.addBundle(group, [])
    holdings.dispose()
  }
}
