version: 1
name: stone
baseColorTexture:
  image: "@assets/rock/textures/image_0.png"
