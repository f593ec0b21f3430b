/** Clips apart from their body, as a model of bare nodes. Libraries and packs both share clips in this form. */
import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex } from "@noble/hashes/utils.js"
import { remember } from "../../base/collections.ts"
import { canonicalText } from "../../base/json/canonical.ts"
import { magnitude, ONE, type Trs, ZERO } from "../../base/math/matrix.ts"
import { extensionOf, nameOf, withoutExtension } from "../../base/path/path.ts"
import { encodeUtf8 } from "../../base/text/encoding.ts"
import { sortBy } from "../../base/text/order.ts"
import { add, addAccessor } from "../../formats/gltf/builder.ts"
import { emptyModel, type Model } from "../../formats/gltf/model.ts"
import { readTracks, type Track } from "./clip.ts"
import { poseAt } from "./pose.ts"
import { isPosed } from "./posed.ts"
import type { Rig } from "./rig.ts"

/** Text and binary exports of one scene print its numbers differently. */
export const fingerprintOf = (description: unknown, data: Iterable<ArrayBufferView>): string => {
  const coarse = JSON.stringify(description, (_, value) =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(5)) : value
  )
  const hash = sha256.create().update(encodeUtf8(canonicalText(JSON.parse(coarse))))
  for (const { buffer, byteOffset, byteLength } of data) hash.update(new Uint8Array(buffer, byteOffset, byteLength))
  return bytesToHex(hash.digest())
}

export interface Motion {
  readonly name: string
  readonly extras?: unknown
  /** Of nodes of the rig. */
  readonly tracks: readonly Track[]
}

/** A set's nodes come by name, so the order of an export leaves no trace. */
export const inSetOrder = (rig: Rig, members: Iterable<number>): number[] =>
  sortBy(members, (node) => rig.nodes[node].name ?? "")

/** Those nodes of the rig, with these clips. */
export const clipsModel = (rig: Rig, motions: readonly Motion[], members: Iterable<number>): Model => {
  const draft = emptyModel()
  const rest = poseAt(rig).local
  const order = inSetOrder(rig, members)
  const places = new Map(order.map((node, at) => [node, at]))
  const placesOf = (nodes: readonly number[]): number[] =>
    nodes.flatMap((node) => places.get(node) ?? []).sort((a, b) => a - b)
  for (const node of order) {
    const { name, matrix, translation, rotation, scale, children: all = [] } = rig.nodes[node]
    const children = placesOf(all)
    // glTF lets no clip move a node that has a matrix.
    const place = matrix ? rest[node] : { translation, rotation, scale }
    add(draft, "nodes", { name, ...place, ...(children.length > 0 && { children }) })
  }
  const roots = placesOf(order.filter((node) => !places.has(rig.hierarchy.parents[node])))
  draft.json.scene = add(draft, "scenes", { nodes: roots })
  const timeline = remember((times: Float32Array) =>
    addAccessor(draft, { values: times, type: "SCALAR", bounds: true })
  )
  for (const { name, extras, tracks } of motions) {
    add(draft, "animations", {
      name,
      extras,
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node: places.get(node), path } })),
      samplers: tracks.map(({ times, values, path, interpolation }) => ({
        input: timeline(times),
        output: addAccessor(draft, { values, type: path === "rotation" ? "VEC4" : "VEC3" }),
        interpolation
      }))
    })
  }
  return draft
}

const REST_TOLERANCE = 1e-5

/** In seconds. A clip is as long as its longest track. */
export const durationOf = (tracks: readonly Track[]): number =>
  tracks.reduce((most, { times }) => Math.max(most, times[times.length - 1]), 0)

/**
 * Exporters key every bone's translation and scale in every clip, and those that stay at rest were a quarter of the
 * KayKit clips' file. Without them a body keeps its own, which is right whatever its proportions. Rotations all stay,
 * since another skeleton may rest in another pose.
 */
const withoutIdleTracks = (all: readonly Track[], rest: readonly Trs[]): Track[] => {
  const tracks = all.filter(({ node, path, values }) => {
    if (path !== "translation" && path !== "scale") return true
    const slack = REST_TOLERANCE * Math.max(0.1, magnitude(rest[node][path]))
    return values.some((value, at) => Math.abs(value - rest[node][path][at % 3]) > slack)
  })
  // The longest track stays if the clip would be shorter without it.
  const longest = all.reduce((a, b) => (durationOf([b]) > durationOf([a]) ? b : a))
  return tracks.length > 0 && durationOf(tracks) === durationOf(all) ? tracks : [...tracks, longest]
}

/** Each of the rig's clips as a set holds it. One that moves no node has no tracks. */
export const motionsOf = (rig: Rig): Motion[] => {
  const rest = poseAt(rig).local
  return (rig.model.json.animations ?? []).map(({ name = "", extras }, index) => {
    const moving = readTracks(rig, index).filter(({ path }) => path !== "weights")
    const tracks = sortBy(moving, ({ node, path }) => `${rig.nodes[node].name} ${path}`)
    // A skeleton that rests in a pose may sit or lie all through a clip, and a body has to be told so.
    const idle = isPosed(extras) ? rest.map((own) => ({ ...own, translation: ZERO, scale: ONE })) : rest
    return { name, extras, tracks: tracks.length > 0 ? withoutIdleTracks(tracks, idle) : [] }
  })
}

/** What exporters call a clip that nobody named. */
const UNNAMED =
  /(^|\|)(mixamo\.com|take ?\d+|(animation|action|clip)[ ._-]?\d*|scene|layer0|unreal take)(\||$)|^armature(action)?[.\d]*$/i

/** `path` is that of its source. Such a take of an FBX file has been given the file's name already. */
export const isUnnamedClip = (name: string, path: string): boolean =>
  UNNAMED.test(name) || (extensionOf(path) === "fbx" && name === withoutExtension(nameOf(path)))

/** Mixamo gives a character without motion a clip of two frames. */
export const POSE_SECONDS = 0.1
