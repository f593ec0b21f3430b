/** What a host must make, byte for byte. Each case is named after the golden file that it must equal. */

import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex } from "@noble/hashes/utils.js"
import type { Outcome } from "../../domain/base/diagnostic/diagnostic.ts"
import { canonicalJson } from "../../domain/base/json/canonical.ts"
import { extensionOf } from "../../domain/base/path/path.ts"
import { resolveSettings } from "../../domain/base/settings.ts"
import { decodeText } from "../../domain/base/text/encoding.ts"
import { planGamePack } from "../../domain/deliveries/pack/game-pack.ts"
import { modelKind } from "../../domain/deliveries/pack/kinds/model.ts"
import { spriteKind } from "../../domain/deliveries/pack/kinds/sprite.ts"
import { parseManifest } from "../../domain/deliveries/pack/manifest-read.ts"
import { placeByPath } from "../../domain/deliveries/pack/place-by-path.ts"
import type { PackAsset, ProductFile } from "../../domain/deliveries/pack/product.ts"
import { decodeWav } from "../../domain/formats/audio/wav-decode.ts"
import { encodeWav } from "../../domain/formats/audio/wav-encode.ts"
import { withMaterials } from "../../domain/formats/classic/to-pbr.ts"
import { cuboidToModel } from "../../domain/formats/cuboid/to-model.ts"
import { decodeFbx } from "../../domain/formats/fbx/decode.ts"
import { decodeDataUri } from "../../domain/formats/gltf/data-uri.ts"
import { describeModel } from "../../domain/formats/gltf/describe.ts"
import { loadModel } from "../../domain/formats/gltf/load.ts"
import type { Model } from "../../domain/formats/gltf/model.ts"
import { parseGltf } from "../../domain/formats/gltf/parse.ts"
import { writeGlb } from "../../domain/formats/gltf/write.ts"
import { decodePng } from "../../domain/formats/image/png-decode.ts"
import { encodePng } from "../../domain/formats/image/png-encode.ts"
import { compileModel } from "../../domain/formats/language/model/compile.ts"
import type { Program } from "../../domain/formats/language/program.ts"
import { compileSound } from "../../domain/formats/language/sound/compile.ts"
import { compileSprite } from "../../domain/formats/language/sprite/compile.ts"
import { decodeObj } from "../../domain/formats/obj/decode.ts"
import type { ObjSource } from "../../domain/formats/obj/libraries.ts"
import { readZip } from "../../domain/formats/zip/read.ts"
import { writeZip } from "../../domain/formats/zip/write.ts"
import { captureClipSheet } from "../../domain/operations/render/capture-model.ts"
import { inputs } from "./frozen.json"
import { type ConformanceReport, judge } from "./report.ts"

type InputName = keyof typeof inputs

const hashOf = (bytes: Uint8Array): string => bytesToHex(sha256(bytes))

const must = <A>({ value, diagnostics }: Outcome<A>): A => {
  if (value === undefined) throw new Error(diagnostics.map(({ code, message }) => `${code}: ${message}`).join(" "))
  return value
}

const input = (name: InputName): Uint8Array => decodeDataUri(`data:;base64,${inputs[name]}`)?.bytes as Uint8Array

/** The entry first. Any of the files may import any other. */
const program = (...paths: InputName[]): Program => {
  const imports = new Map(paths.map((path) => [path.replace("sources/", "./"), path]))
  const files = new Map(paths.map((path) => [path, { text: must(decodeText(input(path))), imports }]))
  return { entry: paths[0], files }
}

const synthesized = (path: InputName): Uint8Array =>
  encodeWav({ ...must(compileSound(program(path)))[0].sound, loop: undefined })

const lamplighter = (): Model => cuboidToModel(must(compileModel(program("sources/lamplighter.ashfox"))))

const triangle = (): Model => must(loadModel(must(parseGltf(input("triangle.glb"))), "triangle.glb", new Map(), {}))

const crane = (): Model =>
  withMaterials(must(decodeFbx(input("crane.fbx"), "crane.fbx", new Map())), new Map(), new Map())

const picture = (): Uint8Array => {
  const model = lamplighter()
  const images = (model.json.images ?? []).map(({ bufferView }) => must(decodePng(model.views[bufferView])))
  return encodePng(must(captureClipSheet(model, images, { frames: 3, width: 240, height: 110 })))
}

const productFile = (name: InputName): ProductFile => {
  const bytes = input(name)
  return { extension: extensionOf(name), sha256: hashOf(bytes), byteLength: bytes.length }
}

/** The names try a host's Unicode tables and its order of strings; the durations, how it prints numbers. */
const manifest = (): Uint8Array => {
  const { width, height } = must(decodePng(input("disc.png")))
  const sprite = { kind: "sprite", file: productFile("disc.png"), width, height } as const
  const { sampleRate, channels, loop } = must(decodeWav(input("looped-24.wav")))
  const facts = { codec: "wav", sampleRate, channels: channels.length, frames: channels[0].length, loop } as const
  const variants = [{ id: "default", file: productFile("looped-24.wav"), ...facts }]
  const names = ["界面/hit #1.png", "Cafe\u0301.png", "İstanbul ß.png", "😀.png", "\uff5e.png", "Z.png", "a.png"]
  const sources: Omit<PackAsset, "id">[] = [
    ...names.map((name) => ({ path: name.normalize("NFC"), product: sprite })),
    {
      path: "hat.glb",
      product: { kind: "model", file: productFile("triangle.glb"), ...describeModel(triangle().json) }
    },
    { path: "wind.wav", product: { kind: "sound", origin: "imported", variants } }
  ]
  const assets = sources.map((source) => ({ ...source, id: source.path }))
  const settings = resolveSettings({ ...modelKind.settings, ...spriteKind.settings }, {})
  const planned = must(planGamePack(placeByPath(assets, { hash: true, reserved: [] }), settings))
  return canonicalJson(must(parseManifest(canonicalJson(planned))))
}

/** A concave face, smoothed normals, vertex colours and a shininess each take some arithmetic. */
const roof = (): Uint8Array => {
  const sourceOf = (path: InputName, parts = new Map<string, ObjSource>()) => ({ path, bytes: input(path), parts })
  const source = sourceOf("sources/roof.obj", new Map([["roof.mtl", sourceOf("sources/roof.mtl")]]))
  return writeGlb(withMaterials(must(decodeObj(source)), new Map(), new Map()))
}

const rewrittenWav = (name: InputName) => (): Uint8Array => encodeWav(must(decodeWav(input(name))))

export const CASES: Readonly<Record<string, () => Uint8Array>> = {
  "lamplighter.glb": () => writeGlb(lamplighter()),
  "potion.png": () => encodePng(must(compileSprite(program("sources/potion.ashfox", "sources/potion-parts.ashfox")))),
  "layered.wav": () => synthesized("sources/layered.ashfox"),
  "voiced.wav": () => synthesized("sources/voiced.ashfox"),
  "triangle.glb": () => writeGlb(triangle()),
  "crane.glb": () => writeGlb(crane()),
  "roof.glb": roof,
  "disc.png": () => encodePng(must(decodePng(input("disc.png")))),
  "looped-24.wav": rewrittenWav("looped-24.wav"),
  "mono-float.wav": rewrittenWav("mono-float.wav"),
  "quad-16.wav": rewrittenWav("quad-16.wav"),
  "files.zip": () => writeZip(must(readZip(input("files.zip")))),
  "unicode-assets.json": manifest,
  "lamplighter-clip.png": picture
}

/**
 * Checks that this JavaScript engine gives the same bytes as every other: it makes each golden file, and compares its
 * hash with the frozen one. It never throws.
 *
 * @example
 * ```ts
 * import { runConformance } from "ashfox/conformance"
 *
 * const { ok, cases } = runConformance()
 * console.log(ok) // => true
 * console.log(cases.filter((one) => !one.ok).map(({ name }) => name)) // => []
 * ```
 */
export const runConformance = (): ConformanceReport =>
  judge((name) => {
    try {
      return { actual: hashOf(CASES[name]()) }
    } catch (cause) {
      return { error: `${cause}` }
    }
  })
