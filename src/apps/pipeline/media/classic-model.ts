/** The product of a model whose materials are classic ones, with files for maps. */
import * as Effect from "effect/Effect"
import { type Diagnostic, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { attempt } from "../../../domain/base/diagnostic/refusal.ts"
import type { FileBytes, ModelProduct } from "../../../domain/deliveries/pack/product.ts"
import { checkImages, mapsToDecode, unreadable } from "../../../domain/formats/classic/images.ts"
import type { ClassicModel } from "../../../domain/formats/classic/material.ts"
import { withMaterials } from "../../../domain/formats/classic/to-pbr.ts"
import type { Model } from "../../../domain/formats/gltf/model.ts"
import type { Bitmap } from "../../../domain/formats/image/bitmap.ts"
import { mapWork, type Work } from "../engine/jobs/job.ts"
import { bitmapOf } from "./decode.ts"
import { mendTextures } from "./mend-textures.ts"
import { modelProduct } from "./products.ts"

const classicToModel: (read: Outcome<ClassicModel>) => Work<Model> = Effect.fnUntraced(function* (read) {
  const { value: classic } = read
  const diagnostics: Diagnostic[] = [...read.diagnostics]
  if (!classic) return outcome<Model>(undefined, diagnostics)
  const images = new Map(checkImages(classic, (found) => void diagnostics.push(found)))
  const bitmaps = new Map<Uint8Array, Bitmap>()
  for (const map of mapsToDecode(classic)) {
    const { bytes } = map
    const image = bytes && images.get(bytes)
    if (!image || bitmaps.has(bytes)) continue
    const decoded = yield* bitmapOf(image)
    if (decoded.value) bitmaps.set(bytes, decoded.value)
    else {
      images.delete(bytes)
      diagnostics.push(unreadable(map, decoded.diagnostics.at(-1)?.message ?? "It cannot be decoded."))
    }
  }
  const made = attempt(() => withMaterials(classic, images, bitmaps))
  return yield* mendTextures(outcome(made.value, [...diagnostics, ...made.diagnostics]))
})

export const classicProduct = (read: Outcome<ClassicModel>): Work<ModelProduct<FileBytes>> =>
  mapWork(classicToModel(read), modelProduct)
