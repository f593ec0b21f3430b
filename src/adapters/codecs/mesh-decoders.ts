import type { DracoDecoder, MeshCodec, MeshDecoders, MeshoptDecoder } from "../../domain/gltf/mesh-decoders.ts"
import { loadDraco } from "./draco.ts"
import { loadMeshopt } from "./meshopt.ts"

let draco: Promise<DracoDecoder> | undefined
let meshopt: Promise<MeshoptDecoder> | undefined

/** After a crash the next caller gets a new instance, so that one damaged file cannot fail another. */
const sharedDraco = (): Promise<DracoDecoder> => {
  draco ??= loadDraco(() => {
    draco = undefined
  })
  return draco
}

const sharedMeshopt = (): Promise<MeshoptDecoder> => {
  meshopt ??= loadMeshopt()
  return meshopt
}

/** Each codec's WASM is loaded when it is first asked for, and then kept. Ask again for each model. */
export const loadMeshDecoders = async (codecs: readonly MeshCodec[]): Promise<MeshDecoders> => ({
  ...(codecs.includes("draco") && { draco: await sharedDraco() }),
  ...(codecs.includes("meshopt") && { meshopt: await sharedMeshopt() })
})
