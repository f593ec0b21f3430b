/** The model that a scene is composed into, and the files that its parts are copied from. */

import { remember } from "../../../base/collections.ts"
import type { LogicalPath } from "../../../base/path/logical.ts"
import { ModelCopier, onceEach } from "../../../formats/gltf/copier.ts"
import { emptyModel, type Model } from "../../../formats/gltf/model.ts"

/** An image file, or one of the images of a model file. */
export interface ImagePlace {
  readonly file: LogicalPath
  readonly index?: number
}

export class Parts {
  readonly draft = emptyModel()
  /** What each texture's `source` counts in. The draft itself has no `images`. */
  readonly images: ImagePlace[] = []
  readonly once = onceEach()

  /** One copier for each file, so that a part is copied once however many nodes use it. */
  readonly from = remember((file: LogicalPath) => {
    const copier = new ModelCopier(this.draft, this.model(file), (index) => this.image({ file, index }))
    copier.declareExtensions()
    return copier
  })

  constructor(private readonly models: ReadonlyMap<LogicalPath, Model>) {}

  model(file: LogicalPath): Model {
    return this.models.get(file) ?? emptyModel()
  }

  image(place: ImagePlace): number {
    return this.once(["image", place.file, place.index], () => this.images.push(place) - 1)
  }
}
