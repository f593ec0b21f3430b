import * as Schema from "effect/Schema"
import { optional, required } from "../../../base/json/public-shape.ts"
import type { SimplifiedFigures } from "../../../operations/likeness/figures.ts"
import { modelForGodot } from "../../godot/entries.ts"
import type { ModelAsset } from "../manifest.ts"
import type { Clip, ModelLocator, ModelProduct, PlayedClip } from "../product.ts"
import { type Claim, claimsOf, defineKind, near, Positive, SCALE_RANGE, Seconds } from "./kind.ts"

const CLIP_SLACK_SECONDS = 1e-4

export const MODEL_KEYS = {
  model: required(Schema.String),
  coordinateSystem: required(Schema.Literal("gltf2")),
  unitsPerMeter: required(Positive),
  requiredExtensions: required(Schema.Array(Schema.String)),
  clips: required<readonly PlayedClip[]>(
    Schema.Array(
      Schema.Struct({
        name: Schema.String,
        durationSeconds: Seconds,
        cues: Schema.optionalKey(Schema.Array(Schema.Struct({ name: Schema.String, time: Seconds }))),
        from: Schema.optionalKey(Schema.String),
        speed: Schema.optionalKey(Seconds)
      })
    )
  ),
  /** If its source names any. */
  locators: optional<readonly ModelLocator[]>(
    Schema.Array(Schema.Struct({ name: Schema.String, node: Schema.String }))
  ),
  /** If its tier took triangles away. */
  simplified: optional<SimplifiedFigures>(
    Schema.Struct({
      sourceTriangles: Schema.Natural,
      triangles: Schema.Natural,
      difference: Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))
    })
  ),
  /** In a pack with groups: the paths of the shared textures that it uses. */
  sharedTextures: optional(Schema.Array(Schema.String))
}

const namesOf = (all: readonly { readonly name: string }[]): string[] => all.map(({ name }) => name)

const cueList = ({ cues = [] }: Clip): string[] => cues.map(({ name, time }) => `${name} at ${time} s`)

export const modelKind = defineKind<ModelProduct, ModelAsset>()({
  name: "model",
  plural: "models",
  settings: {
    unitsPerMeter: { type: "number", default: 1, range: SCALE_RANGE, help: "How many of the game's units make a metre" }
  },
  files: (product) => [product],
  entry: (
    { id, files },
    { kind, clips, plays = clips, locators, requiredExtensions, sharedTextures, simplified },
    [model],
    { unitsPerMeter }
  ) => ({
    clips: plays,
    coordinateSystem: "gltf2",
    files,
    id,
    kind,
    ...(locators && { locators }),
    model,
    requiredExtensions,
    ...(sharedTextures && { sharedTextures }),
    ...(simplified && { simplified }),
    unitsPerMeter
  }),
  keys: MODEL_KEYS,
  forGodot: modelForGodot,
  faults: ({ id, clips, needs }, find) =>
    clips.flatMap((played) => {
      const { name, from } = played
      if (from === undefined) return []
      const holder = needs?.includes(from) ? find(from) : undefined
      const held = holder?.kind === "model" && holder.clips.find((clip) => clip.name === name && !clip.from)
      if (!held)
        return `"${id}" takes the clip "${name}" from "${from}", which is no model that it needs and that has it.`
      const isSame = !played.cues || cueList(played).join() === cueList(held).join()
      return isSame ? [] : `"${id}" gives the clip "${name}" other cues than "${from}" does.`
    }),
  claims: (asset, path, bytes, evidence) =>
    claimsOf(evidence.model(bytes, path), ({ clips, requiredExtensions, nodeNames }) => {
      const own = asset.clips.filter(({ from }) => from === undefined)
      const names: Claim = ["the clips", own.map(({ name }) => name), clips.map(({ name }) => name)]
      const lengths = own.flatMap(({ name, durationSeconds: said }, at): Claim[] =>
        clips[at]?.name === name
          ? [[`the length of clip "${name}"`, said, near(said, clips[at].durationSeconds, CLIP_SLACK_SECONDS)]]
          : []
      )
      const extensions = [[...asset.requiredExtensions].sort(), [...requiredExtensions].sort()] as const
      const cues = own.flatMap((clip, at): Claim[] =>
        clip.cues && clips[at]?.name === clip.name
          ? [[`the cues of clip "${clip.name}"`, cueList(clip), cueList(clips[at])]]
          : []
      )
      const nodes = (asset.locators ?? []).map(({ node }) => node)
      const locators: Claim = ["the locators' nodes", nodes, nodes.filter((node) => nodeNames.has(node))]
      return [names, ...lengths, ...cues, locators, ["the required extensions", ...extensions]]
    }),
  names: ({ clips, locators }) => {
    const cues = clips.flatMap(({ cues = [] }) => cues)
    return {
      clip: namesOf(clips),
      ...(cues.length > 0 && { cue: namesOf(cues) }),
      ...(locators && { locator: namesOf(locators) })
    }
  },
  asExport: ({ clips }) => ({ folder: "models", metadata: { clips } }),
  // Reading a model undoes its optimization.
  remeasure: (given, measured) => ({ ...given, ...measured, optimized: false })
})
