/** Clip sets are read once for all characters, and fitted once to each body. */
import type { Gltf } from "../../../domain/gltf/json.ts"
import type { CharacterItem, ClipEntry, ClipsItem } from "../../../domain/library/items.ts"
import type { Track } from "../../../domain/pose/clip.ts"
import { type Clip, readClips } from "../model/clips.ts"
import { readModel } from "../model/template.ts"
import { retargeter } from "./retarget.ts"
import type { LibrarySource, SourceFile } from "./types.ts"

/** A set's clip, with tracks that name one body's nodes. */
export interface BoundClip extends Clip {
  readonly entry: ClipEntry
}

interface ClipFile {
  readonly json: Gltf
  readonly clips: readonly Clip[]
}

export type BindClips = (character: CharacterItem, body: Gltf) => Promise<readonly BoundClip[]>

const fit = (set: ClipsItem, file: ClipFile, body: Gltf, sameSkeleton: boolean): BoundClip[] => {
  const retarget = retargeter(file.json, body, sameSkeleton)
  return set.clips.flatMap((entry) => {
    const clip = file.clips.find(({ name }) => name === entry.name)
    if (!clip) return []
    let tracks: Track[] | undefined
    return {
      entry,
      name: entry.name,
      // The optimizer drops keys at the end of a clip that change nothing.
      durationSeconds: Math.max(clip.durationSeconds, entry.duration),
      loop: entry.loop ? "loop" : entry.loop === false && clip.loop === "loop" ? "hold_on_last_frame" : clip.loop,
      tracks: () => (tracks ??= clip.tracks().flatMap((track) => retarget(track) ?? []))
    }
  })
}

/** Sets hold nothing on the GPU, so they stay for as long as the library does. */
export const clipSets = (source: LibrarySource): BindClips => {
  const files = new Map<string, Promise<ClipFile>>()
  const fitted = new WeakMap<Gltf, Map<string, BoundClip[]>>()

  const read = (id: string, file: SourceFile): Promise<ClipFile> => {
    const reading = file.read().then(async (bytes) => {
      const model = await readModel({ extensions: ["KHR_mesh_quantization"] }, bytes, { name: id })
      return { json: model.json, clips: readClips(model) }
    })
    files.set(file.sha256, reading)
    reading.catch(() => files.delete(file.sha256))
    return reading
  }

  const bindSet = async (id: string, { skeleton }: CharacterItem, body: Gltf): Promise<BoundClip[]> => {
    const set = await source.item(id, { type: "clips" })
    const file = await source.file(set.file, { item: id })
    const clipFile = await (files.get(file.sha256) ?? read(id, file))
    const key = JSON.stringify([file.sha256, skeleton, set])
    const ofBody = fitted.get(body) ?? new Map<string, BoundClip[]>()
    const clips = ofBody.get(key) ?? fit(set, clipFile, body, skeleton === set.skeleton)
    fitted.set(body, ofBody.set(key, clips))
    return clips
  }

  return async (character, body) => {
    const clips = (await Promise.all((character.clips ?? []).map((id) => bindSet(id, character, body)))).flat()
    return clips.filter((clip) => clips.find(({ name }) => name === clip.name) === clip)
  }
}
