version: 1
base: "@shared/creatures/snail/materials/hide.material.yaml"
name: gold
baseColor: [1, 0.75, 0.25, 1]
metallic: 1
