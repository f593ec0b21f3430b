version: 1
alphaMode: mask
baseColorTexture: { image: "@assets/leaf.png" }
