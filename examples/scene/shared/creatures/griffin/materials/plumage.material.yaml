version: 1
name: plumage
baseColorTexture:
  image: "@shared/creatures/griffin/textures/plumage.png"
  magFilter: nearest
  minFilter: nearest
metallic: 0
roughness: 1
alphaMode: mask
alphaCutoff: 0.5
doubleSided: true
