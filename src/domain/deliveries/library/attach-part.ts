/**
 * Joins a character's parts into one model, for a game and for a preview alike. There is then one set of bones to
 * pose, and names, visibility and attachments work across parts as in any model.
 */

import { remember } from "../../base/collections.ts"
import { readFloats } from "../../formats/gltf/accessor.ts"
import { add, addNode } from "../../formats/gltf/builder.ts"
import { type CopyImage, ModelCopier } from "../../formats/gltf/copier.ts"
import type { Gltf, Skin } from "../../formats/gltf/json.ts"
import { jointsOf, matchNodes } from "../../formats/gltf/match-nodes.ts"
import type { Model, ModelDraft } from "../../formats/gltf/model.ts"
import { outlineOf } from "../../formats/gltf/outline.ts"

/** A mesh is often named after its bone, so among the nodes of that name a joint comes first. */
export const findBone = (json: Gltf, name: string): number | undefined => {
  const [namesakes, joints] = [outlineOf(json).find(name), jointsOf(json)]
  return namesakes.find((node) => joints.has(node)) ?? namesakes.at(0)
}

/** The index of an equal skin, or else of this one as a new one. Equal skins are one skeleton in an engine. */
const addSkin = (whole: ModelDraft, skin: Skin): number => {
  const textOf = ({ joints, inverseBindMatrices: matrices }: Skin): string =>
    `${joints} ${matrices === undefined ? "" : readFloats(whole, matrices)}`
  const equal = (whole.json.skins ?? []).map(textOf).indexOf(textOf(skin))
  return equal < 0 ? add(whole, "skins", skin) : equal
}

/**
 * With `bone`, the part hangs there as it is. Otherwise its bones give way to those that `matchNodes` finds in
 * `whole`, and any others, such as a cape's, are added where they hung. The part's lights and clips stay out.
 */
export const attachPart = (whole: ModelDraft, part: Model, bone?: string, copyImage?: CopyImage): void => {
  const copier = new ModelCopier(whole, part, copyImage)
  copier.declareExtensions()
  const carrier = bone === undefined ? undefined : findBone(whole.json, bone)
  const matches = bone === undefined ? matchNodes(part.json, whole.json) : new Map<number, number>()
  const { order, parents } = outlineOf(part.json)
  const joints = jointsOf(part.json)
  /** For each of the part's nodes, the node of `whole` that it became. */
  const places = new Map<number, number>()
  /** For each added node that has a skin, the index of that skin in the part. */
  const skinned = new Map<number, number>()
  for (const index of order) {
    const node = copier.node(index, { withLight: false })
    const { name, mesh, weights } = node
    const match = mesh === undefined || joints.has(index) ? matches.get(index) : undefined
    let added: number | undefined
    if (match === undefined) added = addNode(whole, node, places.get(parents[index]) ?? carrier)
    // A matched joint's own mesh hangs below the bone that takes its place.
    else if (mesh !== undefined) added = addNode(whole, { name, mesh, weights }, match)
    places.set(index, match ?? (added as number))
    const skin = part.json.nodes?.[index].skin
    if (added !== undefined && skin !== undefined) skinned.set(added, skin)
  }
  // A joint outside the part's scene has no place, and follows the character's first node.
  const placeOf = (joint: number): number => places.get(joint) ?? outlineOf(whole.json).order[0]
  const skinOf = remember((skin: number) => addSkin(whole, { ...copier.skin(skin, placeOf), skeleton: undefined }))
  for (const [node, skin] of skinned) Object.assign(whole.json.nodes?.[node] ?? {}, { skin: skinOf(skin) })
}
