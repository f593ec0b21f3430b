version: 1
environment: "@assets/sky/sky.environment.yaml"
profile: "@assets/hard.profile.yaml"
nodes:
  - name: Camera
    translation: [0, 1, 4]
    camera: { kind: perspective, yfov: 0.7, znear: 0.1 }
  - name: Sun
    light: { kind: directional, color: [1, 0.9, 0.8], intensity: 1.5 }
  # A prefab with a swap and an override.
  - name: Statue
    prefab: "@shared/creatures/snail.prefab.yaml"
    translation: [2, 0, 0]
    replaceMaterials:
      "@shared/creatures/snail/materials/hide.material.yaml": "@assets/gold.material.yaml"
    overrides:
      - node: shell
        visible: false
