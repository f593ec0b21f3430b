/** The formats and transforms of one build. This is all that the machinery knows of them. */

import type * as Effect from "effect/Effect"
import type { Outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { extensionOf } from "../../../domain/base/path/path.ts"
import { splitVariant, type Variant } from "../../../domain/base/path/variant.ts"
import { type Declared, resolveSettings, type Settings } from "../../../domain/base/settings.ts"
import type { PackAsset } from "../../../domain/deliveries/pack/product.ts"
import { hasRules, settingsByTier, settingsFor } from "../../../domain/deliveries/pack/settings/rules.ts"
import type { Encoder } from "../../../ports/encoder.ts"
import type { Answer, AnyFormat, AnyTransform, Format, Tools } from "./plugin.ts"

/** The plugin that a format, a transform or a job type came from. */
export interface Author {
  readonly name: string
  readonly version?: string
  readonly codeHash: string
  /** Where a thread imports it. A plugin that was given as an object has none, and its work stays in this thread. */
  readonly url?: string
}

export type Running<A> = Effect.Effect<Outcome<A>, never, Encoder>

export interface Toolkit {
  /** The first that takes a file reads it. */
  readonly formats: readonly AnyFormat[]
  /** For a file that ships though no format takes it. */
  readonly fallback: AnyFormat
  /** In the order in which they run. */
  readonly transforms: readonly AnyTransform[]
  readonly plugins: readonly Author[]
  /** Nothing for Ashfox's own. */
  authorOf(value: object): Author | undefined
  /** Runs a function of `owner`, which is one of these values or a job type. */
  call<A>(owner: object, work: (tools: Tools) => Answer<A | undefined>): Running<A>
}

const indexes = new WeakMap<Toolkit["formats"], Map<string, AnyFormat[]>>()

const byLastExtension = (formats: Toolkit["formats"]): Map<string, AnyFormat[]> => {
  const index = indexes.get(formats) ?? new Map<string, AnyFormat[]>()
  if (indexes.has(formats)) return index
  for (const format of formats) {
    for (const last of new Set(format.extensions.map((extension) => extensionOf(`x.${extension}`)))) {
      index.set(last, [...(index.get(last) ?? []), format])
    }
  }
  indexes.set(formats, index)
  return index
}

const NO_FORMATS: readonly AnyFormat[] = []

/** Nothing for the path of a file. */
export const variantIn = (toolkit: Toolkit, path: string): Variant | undefined => {
  const variant = splitVariant(path)
  return variant && candidatesFor(toolkit, variant.source).some(({ hasVariants }) => hasVariants) ? variant : undefined
}

/** The formats that a file of this name may be in. An ending of several parts must match in its letter case too. */
export const candidatesFor = (toolkit: Toolkit, path: string): readonly AnyFormat[] => {
  const variant = variantIn(toolkit, path)
  if (variant) return candidatesFor(toolkit, variant.source)
  const last = extensionOf(path)
  const all = byLastExtension(toolkit.formats).get(last) ?? NO_FORMATS
  if (all.length === 1 && all[0].extensions.includes(last)) return all
  return all.filter(({ extensions }) => extensions.some((one) => one === last || path.endsWith(`.${one}`)))
}

/** A format of our own that never gives a plain file, and so has extensions that mean a model, an image or a sound. */
const readsMedia = (toolkit: Toolkit, format: AnyFormat): boolean =>
  !toolkit.authorOf(format) && format.kinds?.includes("file") === false

/** The format that a file is in by its name alone, unless the content shows it to be in another. */
export const formatByName = (toolkit: Toolkit, path: string): AnyFormat | undefined =>
  candidatesFor(toolkit, path).find((format) => !format.detect || readsMedia(toolkit, format))

/** Whether a reader checks all of the file, so that it cannot be something else under that name. */
export const isMedia = (toolkit: Toolkit, path: string): boolean => {
  const candidates = candidatesFor(toolkit, path)
  return candidates.length > 0 && candidates.every((format) => !format.detect && readsMedia(toolkit, format))
}

export const settingsOf = (values: readonly Pick<Format, "settings">[]): Declared =>
  Object.assign({}, ...values.map(({ settings }) => settings))

export const extensionsOf = ({ formats }: Toolkit): string[] => [
  ...new Set(formats.flatMap(({ extensions }) => extensions))
]

/** Whether `settings`, which need not be resolved, ask for this transform. */
export const isAskedFor = (transform: AnyTransform, settings: Settings): boolean =>
  transform.when?.(resolveSettings(transform.settings ?? {}, settings)) ?? true

/** Whether the pack's settings ask for this transform, or those of one of its assets. */
export const isAskedAmong = (transform: AnyTransform, settings: Settings, assets: readonly PackAsset[]): boolean =>
  isAskedFor(transform, settings) ||
  (hasRules(settings) &&
    [...new Set(assets.map((asset) => asset.settings))].some((own) => own && isAskedFor(transform, own)))

/** Whether the asset of this id gets the transform in any tier. */
export const isAskedOf = (transform: AnyTransform, settings: Settings, id: string): boolean =>
  settingsByTier(settings).some((tier) => isAskedFor(transform, settingsFor(tier.settings, id)))
