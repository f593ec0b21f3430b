import { remember } from "../../base/collections.ts"
import { refuse } from "../../base/diagnostic/refusal.ts"
import { type ComponentArray, peekFloats, readComponents } from "../../formats/gltf/accessor.ts"
import { copyJson, type Draft, type Gltf } from "../../formats/gltf/json.ts"
import type { Model } from "../../formats/gltf/model.ts"
import { type Rig, rigOf } from "../pose/rig.ts"
import type { Column } from "./column.ts"
import { findPinned, type Pinned } from "./foreign.ts"
import type { MeshEncoders } from "./mesh-encoders.ts"

/** A model that is being given new accessors. `assemble` makes a model of it again. */
export interface Rewrite {
  readonly source: Rig
  readonly encoders: MeshEncoders
  readonly pinned: Pinned | undefined
  /** Whether a scene also uses parts of the model, with materials and nodes that are not known here. */
  readonly takenApart: boolean
  /**
   * A copy to change, without accessors, views and clips, which are most of a rig's JSON and are written anew.
   * An accessor index in it is the source's, or one from `add`.
   */
  readonly json: Draft<Gltf>
  /** By index. A column that is added twice gets one. */
  readonly added: ReadonlyMap<number, Column>
  readonly add: (column: Column) => number
  /** A source accessor as it is stored. Like `source.floats`, the result is shared. */
  readonly components: (accessor: number) => ComponentArray
  /** Inside `attempt`, before reading so many numbers. Shared accessors let a small file ask for any amount of work. */
  readonly spend: (numbers: number) => void
}

const MAX_NUMBERS = 268_435_456

export const startRewrite = (model: Model, encoders: MeshEncoders, takenApart = false): Rewrite => {
  const { accessors = [], bufferViews: _views, animations: _clips, ...rest } = model.json
  const added = new Map<number, Column>()
  let spent = 0
  const peeked = accessors.map((): Float32Array | undefined => undefined)
  const floats = (accessor: number): Float32Array => {
    peeked[accessor] ??= peekFloats(model, accessor)
    return peeked[accessor]
  }
  return {
    source: { ...rigOf(model), floats },
    encoders,
    pinned: findPinned(model),
    takenApart,
    json: copyJson(rest),
    added,
    add: remember((column) => {
      const index = accessors.length + added.size
      added.set(index, column)
      return index
    }),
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
