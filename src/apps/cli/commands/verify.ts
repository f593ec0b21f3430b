import * as Effect from "effect/Effect"
import { isUrl } from "../../../domain/base/path/path.ts"
import { count, showSize } from "../../../domain/base/text/amounts.ts"
import { type Digest, totalBytes } from "../../../domain/deliveries/pack/file-record.ts"
import { manifestFiles } from "../../../domain/deliveries/pack/manifest.ts"
import { tierNames } from "../../../domain/deliveries/pack/tiers.ts"
import { type Verified, verify } from "../../validator/verify.ts"
import { defineCommand } from "../command.ts"
import { PUBLIC_KEY_FLAG, publicKeysOf } from "../key-flag.ts"
import { showPath } from "../output.ts"
import { describeKinds } from "../summary.ts"
import { targetOrWorkspace } from "../target.ts"
import { printableRoot, withUrlsAsNames } from "../url-target.ts"

const describeFiles = (files: readonly Digest[], noun = "file"): string =>
  `${count(files.length, noun)}, ${showSize(totalBytes(files))}`

const SIGNATURES = {
  trusted: "It is signed by a key that was given.",
  unchecked: "It is signed; --public-key checks by whom.",
  none: "It is not signed."
}

const describe = (result: Verified): string => {
  if (result.kind === "bundle") {
    return `Verified bundle ${result.bundleHash.slice(0, 12)}: ${describeKinds(result.catalog.assets)} (${describeFiles(result.receipt.files)}).`
  }
  const start = `Verified ${isUrl(result.path) ? result.path : showPath(result.path)}`
  if (result.kind === "pack") {
    const tiers = tierNames(result.manifest)
    const inTiers = tiers.length > 0 ? ` in ${count(tiers.length, "tier")}` : ""
    return `${start}: ${describeKinds(result.manifest.assets)}${inTiers} (${describeFiles(manifestFiles(result.manifest))}).`
  }
  if (result.kind === "resource-pack") {
    return `${start}: a Minecraft resource pack (${count(result.files.length, "file")}) with no dangling reference.`
  }
  if (result.kind === "package") {
    const { name, provides, files } = result.index
    return `${start}: the package "${name}" with ${count(provides.assets.length, "item")} (${describeFiles(files)}).`
  }
  const { assets, packages, serial } = result.catalog
  const contents = `${count(Object.keys(assets).length, "item")} (${describeFiles(Object.values(packages), "package")})`
  return `${start}: ${contents}, serial ${serial}. ${SIGNATURES[result.signature]}`
}

export const command = defineCommand({
  usage: [
    ["<folder, ZIP or URL>", "Checks a pack: its manifest, each file's hash, and what the manifest says of each file."],
    ["<library, .ferret file or URL>", "Checks a library's signature, packages, items, references and previews."],
    ["<resource pack>", "Checks a Minecraft pack's folder or ZIP for dangling textures, models and sounds."],
    ["[build directory]", "Checks a workspace's current bundle; by default, that of the workspace that you are in."]
  ],
  arity: [0, 1],
  flags: PUBLIC_KEY_FLAG,
  run: Effect.fnUntraced(function* ([target], flags) {
    const publicKeys = yield* publicKeysOf(flags)
    const verified = yield* withUrlsAsNames(verify(yield* targetOrWorkspace(target), { publicKeys }))
    const { root, warnings, ...result } = verified
    return { root: printableRoot(root), warnings, result, text: describe(verified) }
  })
})
