version: 1
name: stone
baseColor: [0.42, 0.4, 0.38, 1]
metallic: 0
