/**
 * Each import registers an extension with Babylon's loader, and is made only for a model that uses it. Left out are
 * those that fetch from Babylon's CDN: Draco, meshopt, Basis, area lights and OpenPBR.
 */
export const EXTENSIONS: Readonly<Record<string, () => Promise<unknown>>> = {
  EXT_mesh_gpu_instancing: () => import("@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing.js"),
  EXT_texture_avif: () => import("@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_avif.js"),
  EXT_texture_webp: () => import("@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_webp.js"),
  KHR_lights_punctual: () =>
    Promise.all([
      import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_lights_punctual.js"),
      // A light can be cloned only once its own module has registered it.
      import("@babylonjs/core/Lights/directionalLight.js"),
      import("@babylonjs/core/Lights/pointLight.js"),
      import("@babylonjs/core/Lights/spotLight.js")
    ]),
  KHR_materials_anisotropy: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_anisotropy.js"),
  KHR_materials_clearcoat: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_clearcoat.js"),
  KHR_materials_diffuse_transmission: () =>
    import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_diffuse_transmission.js"),
  KHR_materials_dispersion: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_dispersion.js"),
  KHR_materials_emissive_strength: () =>
    import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_emissive_strength.js"),
  KHR_materials_ior: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_ior.js"),
  KHR_materials_iridescence: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_iridescence.js"),
  KHR_materials_pbrSpecularGlossiness: () =>
    import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_pbrSpecularGlossiness.js"),
  KHR_materials_sheen: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_sheen.js"),
  KHR_materials_specular: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_specular.js"),
  KHR_materials_transmission: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_transmission.js"),
  KHR_materials_unlit: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_unlit.js"),
  KHR_materials_volume: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_volume.js"),
  KHR_mesh_quantization: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js"),
  KHR_texture_transform: () => import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_texture_transform.js")
}
