version: 1
base: "@shared/props/plinth/materials/stone.material.yaml"
name: basalt
baseColor: [0.05, 0.055, 0.07, 1]
roughness: 0.35
