version: 1
base: "@shared/creatures/griffin/materials/plumage.material.yaml"
name: gold
baseColor: [1, 0.75, 0.25, 1]
metallic: 1
roughness: 0.4
