version: 1
alphaMode: opaque
roughness: 0.25
