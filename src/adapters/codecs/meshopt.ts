import type { MeshoptDecoder } from "../../domain/gltf/mesh-decoders.ts"

export const loadMeshopt = async (): Promise<MeshoptDecoder> => {
  const { MeshoptDecoder: library } = await import("meshoptimizer/decoder")
  if (!library.supported) throw new Error("The meshopt decoder needs WebAssembly.")
  await library.ready
  return (bytes, { count, byteStride, mode, filter }) => {
    const decoded = new Uint8Array(count * byteStride)
    library.decodeGltfBuffer(decoded, count, byteStride, bytes, mode, filter)
    return decoded
  }
}
