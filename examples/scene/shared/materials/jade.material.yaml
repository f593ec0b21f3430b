# No scene names this, so no bundle holds it.
version: 1
name: jade
baseColor: [0.1, 0.5, 0.3, 1]
metallic: 0
roughness: 0.2
