# yaml-language-server: $schema=../../../schemas/scene.schema.json
version: 1
environment: "@assets/sky/dusk.environment.yaml"
profile: "@assets/gentle.profile.yaml"
nodes:
  - name: Camera
    translation: [0, 2.4, 8.5]
    rotation: [-0.06, 0, 0, 0.998]
    camera: { kind: perspective, yfov: 0.7, znear: 0.1, zfar: 100 }
  - name: Sun
    rotation: [-0.14, -0.39, -0.06, 0.91]
    light: { kind: directional, color: [1, 0.85, 0.7], intensity: 1.5 }
  - name: Guard
    prefab: "@shared/perch.prefab.yaml"
    translation: [-2, 0, 0]
    rotation: [0, 0.97, 0, -0.25]
  # The same prefab, cast in gold on a darker stone.
  - name: Statue
    prefab: "@shared/perch.prefab.yaml"
    translation: [2, 0, 0]
    rotation: [0, 0.97, 0, 0.25]
    replaceMaterials:
      "@shared/creatures/griffin/materials/plumage.material.yaml": "@assets/gold.material.yaml"
    overrides:
      - node: [Plinth, Block]
        materials: ["@assets/basalt.material.yaml"]
