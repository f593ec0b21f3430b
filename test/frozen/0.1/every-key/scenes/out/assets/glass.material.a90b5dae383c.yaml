version: 1
base: "@assets/base.material.yaml"
alphaMode: blend
baseColorTexture: { image: "@assets/oak.png", minFilter: linear-mipmap-linear }
