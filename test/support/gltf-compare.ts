/** Compares an optimized GLB with its source as three.js loads, skins, morphs and plays them. */
import { MeshoptDecoder } from "meshoptimizer/decoder"
import { AnimationMixer, Box3, LoopOnce, Texture, Vector3 } from "three"
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js"
import { expect } from "vitest"
import { loadMeshDecoders } from "../../src/adapters/codecs/mesh-decoders.ts"
import { expectValidGlb } from "./gltf-check.ts"
import { glbOf, importModel, messagesOf, textOf } from "./gltf-sources.ts"

export const jsonOf = (glb: Uint8Array) => {
  const bytes = Buffer.from(glb)
  return JSON.parse(bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)))
}

/** The validator cannot look into compressed views, so it is also given the file with those decoded. */
const decompressed = async (glb: Uint8Array) => {
  await MeshoptDecoder.ready
  const json = jsonOf(glb)
  const binary = glb.subarray(28 + Buffer.from(glb).readUInt32LE(12))
  const parts: Uint8Array[] = []
  let length = 0
  for (const view of json.bufferViews) {
    const packed = view.extensions?.EXT_meshopt_compression
    const { byteOffset = 0, byteLength, count, byteStride, mode, filter } = packed ?? view
    const stored = binary.subarray(byteOffset, byteOffset + byteLength)
    const plain = new Uint8Array(Math.ceil(view.byteLength / 4) * 4)
    if (packed) MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, stored, mode, filter)
    else plain.set(stored)
    Object.assign(view, { buffer: 0, byteOffset: length, extensions: undefined })
    length += plain.length
    parts.push(plain)
  }
  return glbOf(textOf({ ...json, buffers: [{ byteLength: length }] }), Buffer.concat(parts))
}

/** Valid, honest about what it requires, and readable by Ashfox itself. Gives the model as Ashfox reads it. */
export const expectSoundGlb = async (glb: Uint8Array) => {
  const { bufferViews = [], extensionsRequired = [] } = jsonOf(glb)
  const compressed = bufferViews.some(({ extensions }) => extensions?.EXT_meshopt_compression)
  expect(extensionsRequired.includes("EXT_meshopt_compression")).toBe(compressed)
  await expectValidGlb(glb)
  if (compressed) await expectValidGlb(await decompressed(glb))
  const again = importModel(glb, {}, await loadMeshDecoders(["meshopt"]))
  expect(messagesOf(again)).toEqual([])
  return again.value!
}

export const loadInThree = async (glb: Uint8Array) => {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder)
  // Node cannot decode images, so every texture is a blank one.
  loader.register((parser) => {
    parser.loadTextureImage = async () => new Texture()
    return { name: "blank_textures" }
  })
  const { scenes, animations } = await loader.parseAsync(new Uint8Array(glb).buffer, "")
  const objects = []
  for (const scene of scenes) scene.traverse((object) => objects.push(object))
  const update = () => {
    for (const scene of scenes) scene.updateMatrixWorld(true)
  }
  update()
  /** Nothing is put back between calls, as in an engine that leaves a node where the last clip had it. */
  const play = (clip: number, time: number) => {
    const mixer = new AnimationMixer(scenes[0])
    const action = mixer.clipAction(animations[clip]).setLoop(LoopOnce, 1)
    action.clampWhenFinished = true
    action.play()
    mixer.update(time)
    update()
  }
  return { scenes, objects, animations, play }
}

const distance = (a: ArrayLike<number>, b: ArrayLike<number>, at = 0, bt = 0, size = a.length) => {
  let squares = 0
  for (let part = 0; part < size; part++) squares += (a[at + part] - b[bt + part]) ** 2
  return Math.sqrt(squares)
}

const degreesBetween = (a: ArrayLike<number>, b: ArrayLike<number>) => {
  const dot = (p, q) => p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3]
  return (2 * Math.acos(Math.min(1, Math.abs(dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b)))) * 180) / Math.PI
}

const numbersOf = (attribute) =>
  Float64Array.from({ length: attribute.count * attribute.itemSize }, (_, at) =>
    attribute.getComponent(Math.floor(at / attribute.itemSize), at % attribute.itemSize)
  )

/** The corners of each point, line or triangle. */
const elementsOf = (object): number[][] => {
  const { index, attributes } = object.geometry
  const list = index?.array ?? Array.from({ length: attributes.position.count }, (_, at) => at)
  if (object.isLine && !object.isLineSegments) {
    const length = list.length - (object.isLineLoop ? 0 : 1)
    return Array.from({ length }, (_, at) => [list[at], list[(at + 1) % list.length]])
  }
  const corners = object.isMesh ? 3 : object.isLine ? 2 : 1
  return Array.from({ length: Math.floor(list.length / corners) }, (_, at) => [
    ...list.slice(at * corners, (at + 1) * corners)
  ])
}

/** As distances. A unit vector that turns by 1.5° moves by 0.026. */
const BOUNDS = { normal: 0.026, tangent: 0.026, color: 2 / 4096, uv: Math.SQRT2 / 8192 }

/** Finds each of the source's elements in ours, wound the same way, and gives our vertex for each of the source's. */
const matchGeometry = (source, ours, extent: number) => {
  const bound = extent / 4096
  const pair = (before, after, most: number) => ({
    before: numbersOf(before),
    after: numbersOf(after),
    size: before.itemSize,
    most: most * (1 + 1e-6)
  })
  const { attributes, morphAttributes } = ours.geometry
  const position = pair(source.geometry.attributes.position, attributes.position, bound)
  const pairs = [
    position,
    ...Object.keys(attributes)
      .filter((name) => !/position|skin|^(joints|weights)_/.test(name))
      .map((name) => pair(source.geometry.attributes[name], attributes[name], BOUNDS[name.replace(/_?\d$/, "")] ?? 0)),
    ...Object.keys(morphAttributes).flatMap((name) =>
      morphAttributes[name].map((target, at) =>
        pair(source.geometry.morphAttributes[name][at], target, name === "position" ? bound : 0.007)
      )
    )
  ]
  const weightOn = ({ geometry: { attributes } }, vertex: number, joint: number) =>
    [0, 1, 2, 3]
      .filter((at) => attributes.skinIndex.getComponent(vertex, at) === joint)
      .reduce((sum, at) => sum + attributes.skinWeight.getComponent(vertex, at), 0)
  const sameSkin = (a: number, b: number) =>
    !source.isSkinnedMesh ||
    [0, 1, 2, 3]
      .map((at) => source.geometry.attributes.skinIndex.getComponent(a, at))
      .every((joint) => Math.abs(weightOn(source, a, joint) - weightOn(ours, b, joint)) <= 1 / 255 + 1e-6)
  const same = (a: number, b: number) =>
    pairs.every(({ before, after, size, most }) => distance(before, after, a * size, b * size, size) <= most) &&
    sameSkin(a, b)

  // Our elements, by where the sum of their corners lies along a slanted line.
  const placeOf = (values, corners: number[]) =>
    corners.reduce((sum, at) => sum + values[at * 3] * 0.48 + values[at * 3 + 1] * 0.6 + values[at * 3 + 2] * 0.64, 0)
  const cellOf = (values, corners: number[]) => Math.floor(placeOf(values, corners) / (3 * bound || 1))
  const [wanted, drawn] = [elementsOf(source), elementsOf(ours)]
  const cells = new Map<number, number[][]>()
  for (const corners of drawn) {
    const cell = cellOf(position.after, corners)
    if (!cells.get(cell)?.push(corners)) cells.set(cell, [corners])
  }
  const matched = new Map<number, number>()
  const isDrawn = (corners: number[]) =>
    [0, -1, 1].some((step) =>
      cells.get(cellOf(position.before, corners) + step)?.some((other) => {
        const x = position.before[corners[0] * 3]
        return other.some((start, turn) => {
          if (Math.abs(position.after[start * 3] - x) > position.most) return false
          if (!corners.every((vertex, at) => same(vertex, other[(at + turn) % other.length]))) return false
          for (const [at, vertex] of corners.entries()) matched.set(vertex, other[(at + turn) % other.length])
          return true
        })
      })
    )
  const collapses = (corners: number[]) =>
    corners.length === 3 &&
    corners.some(
      (a, at) => distance(position.before, position.before, a * 3, corners[(at + 1) % 3] * 3, 3) <= 2 * bound
    )
  expect(wanted.filter((corners) => !isDrawn(corners) && !collapses(corners)).slice(0, 3), source.name).toEqual([])
  expect(drawn.length).toBeLessThanOrEqual(wanted.length)
  return matched
}

const sizeOf = (box: Box3) => Math.max(...box.getSize(new Vector3()))

/** Of the glTF mesh, whose primitives three.js makes siblings of. */
const meshExtentOf = (object) => {
  const parts = object.parent.isGroup && object.parent.parent ? object.parent.children : [object]
  const box = new Box3()
  for (const { geometry } of parts)
    if (geometry) box.union(new Box3().setFromBufferAttribute(geometry.attributes.position))
  return sizeOf(box)
}

/** Every track, at each key of the source and at three times between each pair. */
const expectSameTracks = (source, ours) => {
  const faults: string[] = []
  for (const [index, clip] of source.animations.entries()) {
    const tracks = new Map(ours.animations[index].tracks.map((track) => [track.name, track]))
    for (const track of clip.tracks) {
      const [name, property] = track.name.split(".")
      const object = source.objects.find((each) => each.name === name || each.uuid === name)
      const twin = ours.objects[source.objects.indexOf(object)]
      const before = track.createInterpolant()
      const after = tracks.get(`${twin.name || twin.uuid}.${property}`)?.createInterpolant()
      const rest = [...twin[property]]
      const gain = Math.max(...object.parent.getWorldScale(new Vector3()).toArray().map(Math.abs))
      for (let step = 0; step <= (track.times.length - 1) * 4; step++) {
        const [from, to = from] = track.times.subarray(step >> 2)
        const time = from + ((to - from) * (step % 4)) / 4
        const [a, b] = [before.evaluate(time), after?.evaluate(time) ?? rest]
        const within =
          property === "quaternion"
            ? degreesBetween(a, b) <= 0.1
            : property === "position"
              ? distance(a, b) * gain <= 0.00026
              : a.every(
                  (value, at) =>
                    Math.abs(value - b[at]) <= (property === "scale" ? Math.max(...a.map(Math.abs), 0.1) : 1.001) / 4096
                )
        if (!within) faults.push(`${clip.name} ${track.name} at ${time} was ${a} and is ${b}`)
      }
    }
  }
  expect(faults.slice(0, 3)).toEqual([])
}

/** The same names, transforms, surfaces and motion, within the bounds of src/domain/operations/optimize/README.md. */
export const expectSameInThree = async (sourceGlb: Uint8Array, optimizedGlb: Uint8Array) => {
  const [source, ours] = await Promise.all([loadInThree(sourceGlb), loadInThree(optimizedGlb)])
  const labels = (glb: Uint8Array) =>
    ["nodes", "meshes", "materials", "animations", "skins", "scenes"].map((key) =>
      jsonOf(glb)[key]?.map(({ name, extras, children, mesh }) => ({ name, extras, children, mesh }))
    )
  expect(labels(optimizedGlb)).toEqual(labels(sourceGlb))
  const durations = ({ animations }) => animations.map(({ duration }) => duration)
  expect(durations(ours)).toEqual(durations(source))
  expect(ours.objects.length).toBe(source.objects.length)

  const matches = new Map()
  const twins = source.objects.map((object, at) => [object, ours.objects[at]])
  for (const [object, twin] of twins) {
    const { elements } = object.matrixWorld
    expect(distance(elements, twin.matrixWorld.elements)).toBeLessThan(1e-6 * Math.hypot(...elements))
    if (object.isInstancedMesh) expect(twin.instanceMatrix.array).toEqual(object.instanceMatrix.array)
    if (!object.geometry || matches.has(object.geometry)) continue
    matches.set(object.geometry, matchGeometry(object, twin, meshExtentOf(object)))
  }
  expectSameTracks(source, ours)

  const whole = new Box3()
  for (const object of source.animations.length > 0 ? source.objects : []) {
    whole.expandByPoint(object.getWorldPosition(new Vector3()))
    if (object.geometry) whole.expandByObject(object)
  }
  const [a, b] = [new Vector3(), new Vector3()]
  const poseError = () => {
    let most = 0
    for (const [object, twin] of twins) {
      most = Math.max(most, object.getWorldPosition(a).distanceTo(twin.getWorldPosition(b)))
      const vertices = object.isMesh ? [...matches.get(object.geometry)] : []
      for (let at = 0; at < vertices.length; at += Math.ceil(vertices.length / 40)) {
        object.getVertexPosition(vertices[at][0], a).applyMatrix4(object.matrixWorld)
        twin.getVertexPosition(vertices[at][1], b).applyMatrix4(twin.matrixWorld)
        most = Math.max(most, a.distanceTo(b))
      }
    }
    return most
  }
  // Each clip follows another, forwards and then backwards through the list. Errors add up along a limb.
  const clips = [...source.animations.keys()]
  for (const [step, clip] of [...clips, ...clips.toReversed()].entries()) {
    const { name, duration } = source.animations[clip]
    for (const each of [source, ours]) each.play(clip, duration * (step < clips.length ? 0.37 : 0.81))
    expect(poseError(), name).toBeLessThanOrEqual(Math.max(sizeOf(whole) / 400, 0.00025))
  }
}
