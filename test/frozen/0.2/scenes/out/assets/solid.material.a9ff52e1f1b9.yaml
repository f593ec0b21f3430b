version: 1
baseColorTexture: { image: "@assets/leaf.png" }
