/** Packs sprites into pages. Each page is one job. */

import { take } from "../../../domain/base/diagnostic/refusal.ts"
import { canonicalJson } from "../../../domain/base/json/canonical.ts"
import { nameOf } from "../../../domain/base/path/path.ts"
import type { Resolved, Settings } from "../../../domain/base/settings.ts"
import { hashPart } from "../../../domain/deliveries/pack/place-by-path.ts"
import { type PackAsset, type ProductFile, productFile } from "../../../domain/deliveries/pack/product.ts"
import { badIdGlobReason } from "../../../domain/deliveries/pack/settings/rules.ts"
import { sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import { partOfSprite, sizeInImage } from "../../../domain/formats/image/resolution.ts"
import {
  leftOut,
  loadersAmong,
  matchSprites,
  type PagePlan,
  type PageStyle,
  planPages,
  type Sprite,
  type Tile,
  whyTooLarge
} from "../../../domain/operations/atlas/plan.ts"
import { sheetOf } from "../../../domain/operations/atlas/sheet.ts"
import { lazyJob } from "../engine/jobs/job.ts"
import { type DraftPack, definePackTransform, type Effort, type Tools } from "../engine/plugin.ts"
import { imageMemory } from "../media/image-memory.ts"
import { SPRITE_SETTINGS, scalingOf, settingsOfAsset, spriteEncodingOf, TRIM_SETTING } from "./settings.ts"
import { QUICK_PIXELS } from "./sprites.ts"

const FOLDER = "atlases"

const ADMIT = lazyJob("atlas.admit", async () => (await import("../media/atlas.ts")).admitSprite)
const DRAW = lazyJob("atlas.page", async () => (await import("../media/atlas.ts")).drawPage)

const pageId = (name: string): string => `atlas:${name}`

type Values = Resolved<typeof SPRITE_SETTINGS & typeof TRIM_SETTING> & Settings

/** Those of the sprites that a page can hold, each scaled and trimmed as its settings ask. */
const tilesOf = async (pack: DraftPack, group: readonly Sprite[], settings: Values, { report }: Tools) => {
  const fits = (sprite: Sprite, obstacle: string | undefined): boolean => {
    if (obstacle) report(leftOut(sprite, obstacle))
    return !obstacle
  }
  const requests = group.flatMap((sprite) => {
    const { path, product } = sprite
    const own = settingsOfAsset(sprite, settings)
    const options = { scaling: scalingOf(own), trim: own.trim }
    const style: PageStyle = { ...spriteEncodingOf(own), resolution: options.scaling?.resolution }
    const size = sizeInImage({ ...product, ...style })
    if (!options.trim && !fits(sprite, whyTooLarge(size))) return []
    const isRedrawn = options.trim || options.scaling !== undefined
    const effort: Effort = isRedrawn ? { slow: product.width * product.height > QUICK_PIXELS, codecs: ["image"] } : {}
    const memory = imageMemory({ decodes: "each", encodes: "png", size })
    return { sprite, style, size, options, inputs: [product.file], file: path, memory, ...effort }
  })
  return (await pack.run(ADMIT, requests)).flatMap(({ value: made, diagnostics }, at): Tile[] => {
    const { sprite, style, size } = requests[at]
    diagnostics.forEach(report)
    if (!made) return []
    const { unfit, part } = made.value
    const { width, height } = part ?? size
    if (!fits(sprite, unfit ?? whyTooLarge({ width, height }))) return []
    const trim = part && partOfSprite({ ...sprite.product, ...style }, part)
    return [{ sprite, style, width, height, trim, file: made.outputs.at(0) ?? sprite.product.file }]
  })
}

const describePage = async (pack: DraftPack, plan: PagePlan, file: ProductFile, hash: boolean) => {
  const { name, width, height } = plan
  const pathOf = (made: ProductFile): string =>
    pack.pathFor(`${FOLDER}/${name}${hashPart(made.sha256, hash)}.${made.extension}`, made)
  const [id, image] = [pageId(name), pathOf(file)]
  const { resolution } = plan.style
  const placed = plan.frames.flatMap(({ frame, tiles }) =>
    tiles.map(({ sprite, trim }) => {
      const product = { ...sprite.product, resolution, trim, packed: { atlas: id, image, frame } }
      return { sprite, product, frame }
    })
  )
  const frames = placed.map(({ sprite, product, frame }) => ({ ...product, id: sprite.id, frame }))
  const data = productFile("json", await pack.add(canonicalJson(sheetOf(nameOf(image), plan, frames))))
  const page: PackAsset = {
    id,
    path: id,
    paths: [image, pathOf(data)],
    product: { kind: "atlas", file, data, width, height }
  }
  const packed = placed.map(({ sprite, product }): [PackAsset, PackAsset] => [sprite, { ...sprite, product }])
  return { page, packed }
}

export const atlasTransform = definePackTransform({
  name: "atlas",
  kind: "sprite",
  settings: {
    atlas: {
      type: "list",
      scope: "tier",
      value: "glob",
      help: "Pack the sprites whose ids match into pages",
      refuse: badIdGlobReason
    },
    ...SPRITE_SETTINGS,
    ...TRIM_SETTING
  },
  jobs: [ADMIT, DRAW],
  folder: FOLDER,
  when: ({ atlas }) => atlas.length > 0,
  applyToPack: async (pack, settings, tools) => {
    const { atlas: globs, hash } = settings
    const sprites = pack.assets.filter((asset): asset is Sprite => asset.product.kind === "sprite")
    const { groups, families, warnings } = matchSprites(globs, sprites, sectionsOf(settings), pack.isWhole)
    warnings.forEach(tools.report)
    const fitting: Tile[][] = []
    for (const group of groups) fitting.push(await tilesOf(pack, group, settings, tools))
    const plans = planPages(globs, fitting, loadersAmong(pack.assets, sectionsOf(settings)))
    const drawn = await pack.run(
      DRAW,
      plans.map(({ name, style, width, height, frames }) => ({
        options: {
          width,
          height,
          places: frames.map(({ frame }) => [frame.x, frame.y] as const),
          webp: style.webp,
          quality: style.quality
        },
        inputs: frames.map(({ tiles }) => tiles[0].file),
        file: pageId(name),
        slow: true,
        memory: imageMemory({ decodes: "each", encodes: style.webp ? "webp" : "png", size: { width, height } }),
        codecs: ["image" as const]
      }))
    )
    const pages: PackAsset[] = []
    const changed = new Map<PackAsset, PackAsset>()
    for (const [at, plan] of plans.entries()) {
      const { value, outputs } = take(drawn[at], tools.report)
      const { page, packed } = await describePage(pack, plan, productFile(value.extension, outputs[0]), hash === true)
      pages.push(page)
      families.get(plan.family)?.push(page.id)
      for (const [before, after] of packed) changed.set(before, after)
    }
    return {
      assets: [...pack.assets.map((asset) => changed.get(asset) ?? asset), ...pages],
      together: [...families.values()]
    }
  }
})
