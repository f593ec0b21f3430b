/** Assets that a parser of Pixi or of one of its add-ons makes from our bytes: SVG, sounds and Spine's atlases. */

import { Assets, Cache, type ImageSource, type LoaderParser, loadSvg, type ResolvedAsset, Texture } from "pixi.js"
import { speakers, unlock } from "../audio/context.ts"
import { createSound, type LoadedSound, loadSound, type Sound } from "../audio/sound.ts"
import type { Resource } from "../flat/holdings.ts"
import { entryOf, type FlatPack, isPremultiplied, linkOf, withBlobUrl } from "../flat/pack.ts"
import { type Shared, share } from "../shared.ts"
import { loadWhenPlayed, SILENCE } from "./streamed-sound.ts"
import { densityOf, replacePixels, sourceOf } from "./textures.ts"

/** How the game has asked Pixi for an asset. */
export interface Wanted {
  readonly alias: string
  readonly data: { readonly family?: string; readonly scaleMode?: "nearest" | "linear"; readonly cachePrefix?: string }
}

const parserNamed = (wanted: string): LoaderParser | undefined =>
  Assets.loader.parsers.find(({ id, name }) => id === wanted || name === wanted)

/** `data` is the game's, as for any SVG in Pixi. The blob has no type, so that it is never a page. */
export const svgResource = (pack: FlatPack, id: string, data: object): Resource<unknown> => {
  let shown: { destroy(all: boolean): void } | undefined
  return {
    load: async () => {
      const asset: ResolvedAsset = { data: { resolution: densityOf(id), ...data } }
      const blob = new Blob([await pack.text(id)], { type: "text/plain" })
      const made = await withBlobUrl(blob, (url) => loadSvg.load?.(url, asset, Assets.loader))
      if (shown instanceof Texture && made instanceof Texture) {
        replacePixels(shown.source as ImageSource, made.source.resource)
        made.destroy(true)
      } else shown = made as typeof shown
      return shown
    },
    free: () => shown?.destroy(true)
  }
}

/** For `@pixi/sound`, which lists it under its first alias. Its own options may ask for a streamed sound at once. */
const addOnSound = (pack: FlatPack, id: string, { alias, data }: Wanted, parser: LoaderParser): Resource<unknown> => {
  const asset: ResolvedAsset = { alias: [alias], src: "", data }
  const isWantedNow = ["preload", "autoPlay", "loaded"].some((option) => Reflect.get(data, option))
  let sound: unknown
  /** They last as long as the sound, since with `useLegacy` each voice asks for its URL again. */
  const urls: string[] = []
  const urlOf = (bytes: Uint8Array<ArrayBuffer>): string => urls[urls.push(URL.createObjectURL(new Blob([bytes]))) - 1]
  const free = () => {
    for (const url of urls.splice(0)) URL.revokeObjectURL(url)
    return sound && parser.unload?.(sound, asset, Assets.loader)
  }
  return {
    load: async () => {
      const { stream, variants } = entryOf(pack, id, "sound")
      const waits = stream && !isWantedNow
      const bytes = waits ? SILENCE : await pack.bytes(id)
      await free()
      sound = undefined
      sound = await parser.load?.(urlOf(bytes), asset, Assets.loader)
      if (waits) loadWhenPlayed(sound, variants[0].durationSeconds, () => pack.bytes(id), urlOf)
      return sound
    },
    free
  }
}

const ownSound = (pack: FlatPack, id: string, onError: (error: unknown) => void): Resource<Sound> => {
  let playing: { shared: Shared<LoadedSound>; sound: Sound } | undefined
  return {
    load: async () => {
      const destination = speakers()
      unlock(destination.context)
      const asset = entryOf(pack, id, "sound")
      const loaded = await loadSound(asset, pack, destination.context, asset.stream ? "later" : undefined)
      if (playing) playing.shared.swap(loaded)
      else {
        const shared = share(loaded)
        playing = { shared, sound: createSound(shared, destination, onError) }
      }
      return playing.sound
    },
    free: () => playing?.shared.close()
  }
}

export const soundResource = (pack: FlatPack, id: string, wanted: Wanted, onError: (error: unknown) => void) => {
  const parser = parserNamed("sound")
  return parser ? addOnSound(pack, id, wanted, parser) : ownSound(pack, id, onError)
}

/** The `TextureAtlas` of Spine's runtime, if the game has imported that, and else the text. */
export const spineAtlasResource = (pack: FlatPack, id: string): Resource<unknown> => {
  const parser = parserNamed("spineTextureAtlasLoader")
  let atlas: unknown
  return {
    load: async (use) => {
      const [file, text] = [entryOf(pack, id, "file"), await pack.text(id)]
      if (!parser?.parse) return text
      const options = { resolution: 1, owner: id, isPremultiplied: isPremultiplied(text) }
      const pages = Object.keys(file.links ?? {}).map(async (name) => {
        const image = entryOf(pack, linkOf(file, name) as string, "sprite")
        return [name, await use(sourceOf(pack, image, options))]
      })
      const images = Object.fromEntries(await Promise.all(pages))
      atlas = await parser.parse(text, { src: id, data: { images } }, Assets.loader)
      return atlas
    },
    free: () => atlas && parser?.unload?.(atlas)
  }
}

/**
 * `Spine.from` keeps what it has parsed in Pixi's cache as `<skeleton>-<atlas>-<scale>`, and would use it again after
 * its pages are gone. The cache has no public list of its keys.
 */
export const forgetSkeletons = (alias: string): void => {
  const cached: Map<string, unknown> | undefined = Reflect.get(Cache, "_cache")
  for (const [key, value] of cached ?? [])
    if (`-${key}`.includes(`-${alias}-`) && Reflect.has(Object(value), "findBone")) Cache.remove(key)
}
