/** Whether a manifest tells the truth about its files. Hashes alone show only that nothing changed since the build. */
import { inspectSound } from "../audio/inspect.ts"
import { type Diagnostic, inFile, type Outcome } from "../diagnostic/diagnostic.ts"
import { describeModel } from "../gltf/describe.ts"
import { parseGltf } from "../gltf/parse.ts"
import { inspectImage } from "../image/inspect.ts"
import { canonicalText } from "../json/canonical.ts"
import type { Asset, ModelAsset, SoundAsset } from "./manifest.ts"
import { integrityFault } from "./tree-faults.ts"

/** What is in question, what the manifest says, and what the file has. */
type Claim = readonly [what: string, said: unknown, found: unknown]

/** Vorbis pads a sound, while the manifest keeps the source's length. */
const OGG_SLACK_FRAMES = 1024
const CLIP_SLACK_SECONDS = 1e-4

const near = (said: number, found: number, slack: number): number => (Math.abs(said - found) <= slack ? said : found)

const claimsOf = <A>({ value, diagnostics }: Outcome<A>, claims: (value: A) => Claim[]): Outcome<Claim[]> => ({
  value: value && claims(value),
  diagnostics
})

const modelClaims = (asset: ModelAsset, bytes: Uint8Array): Outcome<Claim[]> =>
  claimsOf(parseGltf(bytes), ({ json }) => {
    const { clips, requiredExtensions } = describeModel(json)
    const names: Claim = ["the clips", asset.clips.map(({ name }) => name), clips.map(({ name }) => name)]
    const lengths = asset.clips.flatMap(({ name, durationSeconds: said }, at): Claim[] =>
      clips[at]?.name === name
        ? [[`the length of clip "${name}"`, said, near(said, clips[at].durationSeconds, CLIP_SLACK_SECONDS)]]
        : []
    )
    const extensions = [[...asset.requiredExtensions].sort(), [...requiredExtensions].sort()] as const
    return [names, ...lengths, ["the required extensions", ...extensions]]
  })

const soundClaims = (asset: SoundAsset, path: string, bytes: Uint8Array): Outcome<Claim[]> =>
  claimsOf(inspectSound(bytes), ({ codec, sampleRate, channels, frames }) =>
    asset.variants
      .filter(({ file }) => file === path)
      .flatMap((variant): Claim[] => {
        const slack = (codec === "ogg" ? OGG_SLACK_FRAMES : 0.5) / sampleRate
        const loopEnd = variant.playback?.kind === "loop" ? variant.playback.endFrame : 0
        return [
          ["the codec", asset.codec, codec],
          ["the sample rate", variant.sampleRate, sampleRate],
          ["the number of channels", variant.channels, channels],
          ["the duration", variant.durationSeconds, near(variant.durationSeconds, frames / sampleRate, slack)],
          ["the loop's end", loopEnd, loopEnd <= frames + slack * sampleRate ? loopEnd : frames]
        ]
      })
  )

const claimsAbout = (asset: Asset, path: string, bytes: Uint8Array): Outcome<Claim[]> => {
  if (asset.kind === "model" && path === asset.model) return modelClaims(asset, bytes)
  if (asset.kind === "sound") return soundClaims(asset, path, bytes)
  if (asset.kind !== "sprite" || path !== asset.image) return { value: [], diagnostics: [] }
  return claimsOf(inspectImage(bytes), ({ width, height }) => [
    ["the width", asset.width, width],
    ["the height", asset.height, height]
  ])
}

/** For one of the asset's files. */
export const untruths = (asset: Asset, path: string, bytes: Uint8Array): Diagnostic[] => {
  const { value: claims, diagnostics } = claimsAbout(asset, path, bytes)
  if (!claims) {
    const errors = diagnostics.filter(({ severity }) => severity === "error")
    return inFile(path, errors).map(({ message }) => integrityFault(path, message))
  }
  return claims
    .map(([what, said, found]) => [what, canonicalText(said), canonicalText(found)])
    .filter(([, said, found]) => said !== found)
    .map(([what, said, found]) =>
      integrityFault(path, `The manifest gives ${what} of "${asset.id}" as ${said}, but the file has ${found}.`)
    )
}
