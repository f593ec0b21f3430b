/** A source may give further assets, its variants. The id of one is `<the source's id>#<name>`. */
import type { PathTest } from "./glob.ts"
import { withoutExtension } from "./path.ts"

export interface Variant {
  readonly source: string
  readonly name: string
}

export const variantId = (source: string, name: string): string => `${source}#${name}`

/** The mark must follow an extension, so `C#4.wav` and `c#/logo.png` are no variants. */
export const splitVariant = (id: string): Variant | undefined => {
  if (!id.includes("#")) return undefined
  const mark = id.lastIndexOf("#")
  const [source, name] = [id.slice(0, mark), id.slice(mark + 1)]
  return /\.\w+$/.test(source) && /^[^./\\]+$/.test(name) ? { source, name } : undefined
}

/** Also passes the variants of each source that `test` passes. */
export const coveringVariants =
  (test: PathTest): PathTest =>
  (id) => {
    const variant = splitVariant(id)
    return test(id) || (variant !== undefined && test(variant.source))
  }

/** An id without its extension. `crab.ashfox#red` gives `crab-red`. */
export const stemOfId = (id: string): string => {
  const variant = splitVariant(id)
  return variant ? `${withoutExtension(variant.source)}-${variant.name}` : withoutExtension(id)
}
