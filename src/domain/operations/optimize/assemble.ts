/** Makes a model of a rewrite: each distinct accessor and image once, and one view for each layout of data. */
import { concatBytes, equalBytes } from "../../base/bytes/bytes.ts"
import { crc32 } from "../../base/bytes/crc32.ts"
import { remember } from "../../base/collections.ts"
import { accessorAt, elementLayout } from "../../formats/gltf/accessor.ts"
import { accessorUses, type Role, targetOf } from "../../formats/gltf/accessor-uses.ts"
import { type LaidOut, layOut } from "../../formats/gltf/builder.ts"
import { replaceSources } from "../../formats/gltf/extensions.ts"
import { type Accessor, type BufferView, Component, copyJson, type Draft, Target } from "../../formats/gltf/json.ts"
import type { ModelDraft } from "../../formats/gltf/model.ts"
import type { Compression } from "../../formats/gltf/write.ts"
import type { Column } from "./column.ts"
import type { Rewrite } from "./rewrite.ts"

/** A view that the codec can take: the bytes to give it, and how a decoder gets the view back. */
export interface Stream extends Compression {
  readonly view: number
  readonly bytes: Uint8Array
}

/** Gives out indices around those that are taken, and fills the gaps that are left at the end. */
const slots = <A>(taken: ReadonlySet<number> | undefined) => {
  const items: A[] = []
  let next = 0
  return {
    items,
    add: (item: A): number => {
      while (taken?.has(next)) next++
      items[next] = item
      return next++
    },
    finish: (filler: A): A[] => Array.from(items, (item) => item ?? { ...filler })
  }
}

/** Makes something once for each distinct pair of a label and bytes. */
const sharing = <A>(): ((label: string, bytes: Uint8Array, make: () => A) => A) => {
  const buckets = new Map<number, { label: string; bytes: Uint8Array; made: A }[]>()
  return (label, bytes, make) => {
    // Thirty bits make a small integer, which is the fastest key.
    const hash = crc32(bytes) >>> 2
    const bucket = buckets.get(hash) ?? []
    for (const other of bucket) if (other.label === label && equalBytes(other.bytes, bytes)) return other.made
    const made = make()
    bucket.push({ label, bytes, made })
    buckets.set(hash, bucket)
    return made
  }
}

interface Group {
  readonly first: Column
  readonly stride: number
  readonly members: (Omit<LaidOut, "stride"> & { readonly column: Column })[]
}

/** Validators want keys, matrices and GPU data in views of their own. Times compress better apart from values. */
const groupKey = ({ target, filtered, triangles }: Column, role: Role | undefined, stride: number): string =>
  `${target ?? (role === "inverse-bind" || role === "time" ? role : role && "keys")} ${stride} ${filtered?.filter} ${triangles}`

const assembleAccessors = (rewrite: Rewrite): { accessors: Draft<Accessor>[]; groups: Group[] } => {
  const { source, json, added, pinned } = rewrite
  const accessors = slots<Draft<Accessor>>(pinned?.accessors)
  const groups = new Map<string, Group>()
  const shared = sharing<number>()
  const placed = new Int32Array((source.model.json.accessors?.length ?? 0) + added.size).fill(-1)

  const place = (index: number, role: Role | undefined): number => {
    const stays = pinned?.accessors.has(index)
    const put = (accessor: Draft<Accessor>): number => {
      if (!stays) return accessors.add(accessor)
      accessors.items[index] = accessor
      return index
    }
    let column = added.get(index)
    let kept: Partial<Draft<Accessor>> = {}
    if (!column) {
      const original = copyJson(accessorAt(source.model.json, index))
      const { bufferView, byteOffset: _offset, sparse, ...rest } = original
      if (bufferView === undefined && !sparse) return put(original)
      const { type, normalized, min, max } = rest
      column = { values: rewrite.components(index), type, normalized, target: role && targetOf(role) }
      kept = stays ? rest : { ...(min && max && { min, max }) }
    }
    const data = column
    const laid = layOut(data)
    const key = groupKey(data, role, laid.stride)
    const store = (): number => {
      const group = groups.get(key) ?? { first: data, stride: laid.stride, members: [] }
      groups.set(key, group)
      group.members.push({ accessor: laid.accessor, bytes: laid.bytes, column: data })
      return put(Object.assign(laid.accessor, kept))
    }
    const { type, componentType, normalized } = laid.accessor
    return stays ? store() : shared(`${key} ${role} ${type} ${componentType} ${normalized}`, laid.bytes, store)
  }

  accessorUses(json).forEach(({ accessor, role, holder, key }) => {
    if (placed[accessor] < 0) placed[accessor] = place(accessor, role)
    const fields = holder as Record<string, number>
    fields[key] = placed[accessor]
  })
  for (const accessor of pinned?.accessors ?? []) if (placed[accessor] < 0) place(accessor, undefined)
  return {
    accessors: accessors.finish({ componentType: Component.float, count: 1, type: "SCALAR" }),
    groups: [...groups.values()]
  }
}

const bytesOf = (values: ArrayBufferView): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength)

const streamOf = ({ first, stride, members }: Group, view: number, plain: Uint8Array): Stream | undefined => {
  const indices = first.target === "indices"
  if (stride % (indices ? 2 : 4) !== 0) return undefined
  const filter = first.filtered?.filter
  return {
    view,
    bytes: filter ? concatBytes(members.map(({ column }) => bytesOf((column.filtered ?? column).values))) : plain,
    byteStride: stride,
    mode: indices ? (first.triangles ? "TRIANGLES" : "INDICES") : "ATTRIBUTES",
    ...(filter && { filter }),
    count: plain.length / stride
  }
}

/** Equal images become one. Where indices must hold, or their extras differ, they only share their bytes. */
const shareImages = ({ source, json, pinned }: Rewrite, addView: (bytes: Uint8Array) => number): void => {
  if (!json.images) return
  const shared = sharing<number>()
  const viewFor = remember((view: number) => {
    const bytes = source.model.views[view]
    return pinned?.views.has(view) ? view : shared("", bytes, () => addView(bytes))
  })
  for (const image of json.images) image.bufferView = viewFor(image.bufferView)
  if (pinned) return
  const kept: typeof json.images = []
  const firsts = new Map<string, number>()
  const renumbered = json.images.map((image) => {
    const key = JSON.stringify([image.bufferView, image.extras, image.extensions])
    const index = firsts.get(key) ?? kept.push(image) - 1
    firsts.set(key, index)
    return index
  })
  json.images = kept
  for (const texture of json.textures ?? []) replaceSources(texture, (image) => renumbered[image])
}

/** The model's views are all plain. This uses the rewrite up. */
export const assemble = (rewrite: Rewrite): { model: ModelDraft; streams: Stream[] } => {
  const { source, json, pinned } = rewrite
  const { accessors, groups } = assembleAccessors(rewrite)
  const declared = slots<Draft<BufferView>>(pinned?.views)
  const contents: Uint8Array[] = []
  const addView = (bytes: Uint8Array, view: Draft<BufferView> = {}): number => {
    const index = declared.add(view)
    contents[index] = bytes
    return index
  }
  for (const index of pinned?.views ?? []) {
    declared.items[index] = copyJson(source.model.json.bufferViews?.[index] ?? {})
    contents[index] = source.model.views[index]
  }

  const streams = groups.flatMap((group) => {
    const { first, stride, members } = group
    const { target } = first
    const strided = members.length > 1 || stride !== elementLayout(members[0].accessor).byteLength
    const plain = concatBytes(members.map(({ bytes }) => bytes))
    const view = addView(plain, {
      ...(target === "vertices" && strided && { byteStride: stride }),
      ...(target && { target: Target[target] })
    })
    let byteOffset = 0
    for (const { accessor, bytes } of members) {
      accessor.bufferView = view
      if (byteOffset > 0) accessor.byteOffset = byteOffset
      byteOffset += bytes.length
    }
    return streamOf(group, view, plain) ?? []
  })
  shareImages(rewrite, addView)
  const views = Array.from(contents, (bytes) => bytes ?? new Uint8Array(0))
  return { model: { json: { ...json, accessors, bufferViews: declared.finish({}) }, views }, streams }
}
