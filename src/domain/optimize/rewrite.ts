import { refuse } from "../diagnostic/refusal.ts"
import { type ComponentArray, readComponents } from "../gltf/accessor.ts"
import { copyJson, type Draft, type Gltf } from "../gltf/json.ts"
import type { Model } from "../gltf/model.ts"
import { type Rig, remember, rigOf } from "../pose/rig.ts"
import type { Column } from "./column.ts"
import { findPinned, type Pinned } from "./foreign.ts"
import type { MeshEncoders } from "./mesh-encoders.ts"

/** A model that is being given new accessors. `assemble` makes a model of it again. */
export interface Rewrite {
  readonly source: Rig
  readonly encoders: MeshEncoders
  readonly pinned: Pinned | undefined
  /** A copy to change, without accessors and views. An accessor index in it is the source's, or one from `add`. */
  readonly json: Draft<Gltf>
  /** By the index that `add` gave. */
  readonly added: ReadonlyMap<number, Column>
  readonly add: (column: Column) => number
  /** A source accessor as it is stored. Like `source.floats`, the result is shared. */
  readonly components: (accessor: number) => ComponentArray
  /** Inside `attempt`, before reading so many numbers. Shared accessors let a small file ask for any amount of work. */
  readonly spend: (numbers: number) => void
}

const MAX_NUMBERS = 268_435_456

export const startRewrite = (model: Model, encoders: MeshEncoders): Rewrite => {
  const { accessors = [], bufferViews: _views, ...rest } = model.json
  const added = new Map<number, Column>()
  let spent = 0
  return {
    source: rigOf(model),
    encoders,
    pinned: findPinned(model),
    json: copyJson(rest),
    added,
    add: (column) => accessors.length + added.set(accessors.length + added.size, column).size - 1,
    components: remember((accessor) => readComponents(model, accessor)),
    spend: (numbers) => {
      spent += numbers
      if (spent <= MAX_NUMBERS) return
      refuse("optimize.too-large", "The model's meshes and clips hold more than 268,435,456 numbers.", {
        hint: "Split the model, or ship it without optimizing."
      })
    }
  }
}
