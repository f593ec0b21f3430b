/** Socket contracts, rig contracts and skeletons. */

import { type Mat4, vec3At, withOrigin } from "../../../../base/math/matrix.ts"
import { CHANNELS, type Channel } from "../../../cuboid/cuboid-model.ts"
import { mirrorPoint } from "../../../cuboid/euler.ts"
import { mapValues } from "../reporter.ts"
import type { Scope } from "../scope.ts"
import { childrenOf, type Statement, titleOf, type Word } from "../syntax/tree.ts"
import { checkEach, oneOf, type Reader, readFields, reportMissing, vec3, word } from "./fields.ts"
import { type Handedness, handedness, readFrame } from "./frame.ts"
import type { Library } from "./library.ts"
import { parentsFirst } from "./tree-order.ts"

export interface SocketContract {
  readonly name: Word
  readonly hand: Handedness | undefined
}

/** A place where a component can be attached, or the place on a component by which it is. */
export interface Socket {
  readonly contract: SocketContract | undefined
  readonly capacity: string | undefined
  /** The joint of a rig, or the bone of a component, to which `frame` is local. */
  readonly carrier: Word | undefined
  readonly frame: Mat4
}

interface Joint {
  readonly name: Word
  readonly parent?: Word
  /** The twin that its `mirror` field names. */
  readonly mirror?: Word
  /** The joint of which `mirror` made it the twin. */
  readonly original?: string
  /** The axes in which its keys are written. */
  readonly frame: Mat4
  readonly channels: readonly Channel[] | undefined
}

export interface Rig {
  readonly name: Word
  /** What its author calls a joint. */
  readonly noun: "joint" | "bone"
  readonly hand: Handedness | undefined
  /** Parents first. */
  readonly joints: ReadonlyMap<string, Joint>
  readonly sockets: ReadonlyMap<string, Socket>
}

export interface Skeleton {
  readonly rig: Rig
  /** Each joint's rest transform, relative to its parent. */
  readonly binds: ReadonlyMap<string, Mat4>
}

/** A contract's own frame changes nothing, so it is checked only if it is written. */
const readContractHead = (scope: Scope, contract: Statement) => {
  const { values, spans } = readFields(scope, contract, { handedness })
  const hand = spans.handedness ? values.handedness : "right"
  return { hand, frame: childrenOf(contract, "frame").length > 0 ? readFrame(scope, contract, hand) : undefined }
}

export const readSocketContract = (scope: Scope, contract: Statement): SocketContract => {
  const { hand, frame } = readContractHead(scope, contract)
  if (frame?.originSpan && vec3At(frame.matrix, 12).some((part) => part !== 0)) {
    scope.reporter.fault("model.frame", frame.originSpan, "The origin of a socket contract's frame must be zero.")
  }
  return { name: contract.name, hand }
}

const channels: Reader<Channel[]> = (scope, expression) => {
  const items = expression.kind === "tuple" ? expression.items : [expression]
  const listed = items.flatMap((item) => oneOf(CHANNELS)(scope, item, "A channel") ?? [])
  if (listed.length < items.length) return undefined
  const again = listed.findIndex((channel, index) => listed.indexOf(channel) < index)
  if (again < 0) return CHANNELS.filter((channel) => listed.includes(channel))
  const first = items[listed.indexOf(listed[again])]
  return scope.reporter.repeated(items[again].span, first.span, `The channel "${listed[again]}" appears twice.`)
}

const JOINT_FIELDS = { parent: word, role: word, channels, mirror: word }

const unlessNone = (name: Word | undefined): Word | undefined => (name?.text === "none" ? undefined : name)

const readJoints = (scope: Scope, rig: Statement, hand: Handedness | undefined): Map<string, Joint> => {
  const { reporter } = scope
  const before = reporter.faults
  const joints = mapValues(reporter.index(childrenOf(rig, "joint"), "joint"), (joint) => {
    const { values, spans } = readFields(scope, joint, JOINT_FIELDS)
    const [parent, mirror] = [values.parent, values.mirror].map(unlessNone)
    const [original, frame] = [joint.original?.name.text, readFrame(scope, joint, hand).matrix]
    return { name: joint.name, parent, mirror, original, channels: spans.channels ? values.channels : CHANNELS, frame }
  })
  const find = (name: Word | undefined) => name && reporter.find(joints, name, "joint", titleOf(rig))
  const parents = mapValues(joints, ({ parent }) => find(parent))
  const twins = mapValues(joints, ({ mirror }) => find(mirror))
  // A misspelt field or name would only be reported again, as a second root or a mirror that is not mutual.
  if (reporter.faults > before) return joints

  for (const [text, joint] of joints) {
    const [twin, span] = [twins.get(text), joint.mirror?.span]
    if (!twin || !span) continue
    if (twin === joint) reporter.fault("model.mirror", span, "A joint cannot mirror itself.")
    else if (twins.get(twin.name.text) !== joint) {
      reporter.fault("model.mirror", span, `The joint "${twin.name.text}" must name "${text}" as its mirror too.`)
    } else if (text < twin.name.text && joint.channels?.join() !== twin.channels?.join()) {
      reporter.fault("model.mirror", span, `"${text}" and its mirror "${twin.name.text}" must list the same channels.`)
    }
  }
  const [root, ...others] = [...joints.values()].filter(({ parent }) => !parent)
  for (const { name } of others) {
    reporter.fault("model.root", name.span, `A rig has one root, so the joint "${name.text}" needs a parent.`, {
      notes: [{ ...root.name.span, message: "This is the root." }]
    })
  }
  if (joints.size === 0) reportMissing(scope, rig, "a joint")
  const onCycle = ({ name, parent }: Joint): undefined =>
    reporter.fault("model.cycle", (parent ?? name).span, `The joint "${name.text}" is its own ancestor.`)
  const ordered = parentsFirst(joints.values(), ({ name }) => parents.get(name.text), onCycle)
  return ordered.length < joints.size ? joints : new Map(ordered.map((joint) => [joint.name.text, joint]))
}

export const readRig = (scope: Scope, rig: Statement, library: Library): Rig => {
  const { reporter } = scope
  const { hand } = readContractHead(scope, rig)
  const joints = readJoints(scope, rig, hand)
  const sockets = mapValues(reporter.index(childrenOf(rig, "socket"), "socket"), (socket): Socket => {
    const contract = library.get(scope, socket.references[0], "socket contract")
    const readers = { joint: word, capacity: oneOf(["one", "many"]) }
    const { joint, capacity = "one" } = readFields(scope, socket, readers, ["joint"]).values
    if (joint) reporter.find(joints, joint, "joint", titleOf(rig))
    return { contract, capacity, carrier: joint, frame: readFrame(scope, socket, contract?.hand).matrix }
  })
  return { name: rig.name, noun: "joint", hand, joints, sockets }
}

const readBind = (scope: Scope, bind: Statement, hand: Handedness | undefined): Mat4 => {
  const { reporter } = scope
  const outdated = bind.fields.find(({ name }) => name.text === "origin")
  if (outdated) {
    reporter.fault("model.unknown-field", outdated.name.span, `${titleOf(bind)} has no field "origin".`, {
      hint: 'Did you mean "parent-origin"?'
    })
  }
  const fields = bind.fields.filter((field) => field !== outdated)
  const { values, spans } = readFields(scope, { ...bind, fields }, { "parent-origin": vec3("unit") })
  const { matrix, originSpan } = readFrame(scope, bind, hand)
  if (originSpan && spans["parent-origin"]) {
    const message = 'A bind takes "parent-origin" or an origin in its frame, not both.'
    reporter.repeated(originSpan, spans["parent-origin"], message)
  }
  const origin = values["parent-origin"]
  return origin ? withOrigin(matrix, bind.original ? mirrorPoint(origin) : origin) : matrix
}

export const readSkeleton = (scope: Scope, skeleton: Statement, library: Library): Skeleton | undefined => {
  const { reporter } = scope
  const rig = library.get(scope, skeleton.references[0], "rig contract")
  const statements = reporter.index(skeleton.children, "bind")
  const binds = mapValues(statements, (bind) => readBind(scope, bind, rig?.hand))
  if (!rig) return undefined
  const owner = `The rig "${rig.name.text}"`
  checkEach(scope, skeleton, statements, rig.joints, { noun: "joint", owner, verb: "bind" })
  return { rig, binds }
}
