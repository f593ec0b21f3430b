version: 1
base: "@assets/base.material.yaml"
name: all
baseColor: [0.1, 0.2, 0.3, 0.4]
baseColorTexture:
  image: "@assets/oak.png"
  texCoord: 1
  wrapS: clamp
  wrapT: mirror
  magFilter: nearest
  minFilter: nearest
  transform: { offset: [0.5, 0.25], rotation: 1.5, scale: [2, 3], texCoord: 0 }
metallic: 0.5
roughness: 0.75
metallicRoughnessTexture: { image: "@assets/oak.png", wrapS: mirror, wrapT: repeat, magFilter: linear, minFilter: linear }
normalTexture: { image: "@assets/oak.png", wrapS: repeat, wrapT: clamp, minFilter: nearest-mipmap-nearest, scale: 2 }
occlusionTexture: { image: "@assets/oak.png", minFilter: nearest-mipmap-linear, strength: 0.5 }
emissive: [1, 0.5, 0]
emissiveStrength: 4
emissiveTexture: { image: "@assets/oak.png", minFilter: linear-mipmap-nearest }
alphaMode: mask
alphaCutoff: 0.3
doubleSided: true
unlit: true
extensions: { KHR_materials_ior: { ior: 1.4 } }
extras: { footstep: wood }
