import { createHash, generateKeyPairSync, sign } from "node:crypto"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { fromRoot, limitRow, measure, median } from "../support/measure.mjs"

const ITEMS = 10_000
const TYPES = ["character", "material", "texture", "clips"]
const WORDS = ["oak", "brick", "heron", "moss", "slate", "guard", "linen"]

const digestOf = (text) => ({
  byteLength: 100_000 + text.length,
  sha256: createHash("sha256").update(text).digest("hex")
})

/** The heaviest case: a package and a preview for each item. Keys are in canonical order. */
const catalogOf = () => {
  const ids = Array.from({ length: ITEMS }, (_, at) => `${WORDS[at % WORDS.length]}-${at}`).sort()
  const entry = (id, at) => ({
    bytes: { desktop: 912_000, low: 187_000, mobile: 402_000 },
    name: id.replace("-", " "),
    package: `pkg-${id}`,
    preview: `previews/${id}.webp`,
    previewDigest: digestOf(`preview ${id}`),
    tags: ["outdoor", WORDS[at % 5]],
    type: TYPES[at % TYPES.length]
  })
  const record = (id) => {
    const { byteLength, sha256 } = digestOf(id)
    return { byteLength, index: { byteLength: 700, offset: 99_000, sha256: digestOf(`index ${id}`).sha256 }, sha256 }
  }
  return {
    assets: Object.fromEntries(ids.map((id, at) => [id, entry(id, at)])),
    base: "./",
    format: "ferret-catalog",
    packages: Object.fromEntries(ids.map((id) => [`pkg-${id}`, record(id)])),
    serial: 1,
    signature: undefined,
    tiers: { desktop: 4096, low: 256, mobile: 1024 },
    version: 1
  }
}

/** Each run is a new process, so nothing is compiled yet, and the signature code has still to load. */
const GAME = `
  const [runtime, folder, ...publicKeys] = process.argv.slice(1)
  const { AssetLibrary } = await import(runtime)
  const started = performance.now()
  const library = await new AssetLibrary({ publicKeys }).open(folder)
  if (library.list({ type: "character", text: "heron" }).length === 0) throw new Error("The search found nothing.")
  console.log(performance.now() - started)
`

export const run = ({ scratch }) => {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519")
  const key = publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("hex")
  const catalog = catalogOf()
  const value = sign(null, Buffer.from(`${JSON.stringify(catalog)}\n`), privateKey).toString("hex")
  catalog.signature = { algorithm: "ed25519", key, value }
  writeFileSync(join(scratch, "catalog.json"), `${JSON.stringify(catalog)}\n`)

  const runtime = pathToFileURL(fromRoot(`${process.env.ASHFOX_DIST ?? "dist"}/runtime-node.js`)).href
  const env = { ASHFOX_CACHE_DIR: join(scratch, "cache") }
  const once = (keys) => Number(measure(["--input-type=module", "-e", GAME, runtime, scratch, ...keys], { env }).stdout)
  const row = (work, keys) => limitRow(work, "ms", median(Array.from({ length: 7 }, () => once(keys))), 300)
  return [
    row("A signed catalog of 10,000 items: open, check and search", [key]),
    row("The same, with no key to check", [])
  ]
}
