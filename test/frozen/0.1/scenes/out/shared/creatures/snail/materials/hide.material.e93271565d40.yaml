version: 1
name: hide
baseColorTexture:
  image: "@shared/creatures/snail/textures/hide.png"
  magFilter: nearest
  minFilter: nearest
metallic: 0
roughness: 1
