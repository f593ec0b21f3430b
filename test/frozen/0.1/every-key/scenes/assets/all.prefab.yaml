version: 1
nodes:
  - name: Pole
    id: pole
    translation: [1, 2, 3]
    rotation: [0, 1, 0, 0]
    scale: [2, 2, 2]
    visible: false
    extras: { height: 4 }
    extensions: { GAME_wind: { sway: 2 } }
    children:
      - name: flag
        mesh: { file: "@assets/parts.glb", index: 1, materials: ["@assets/base.material.yaml"] }
        skin: { file: "@assets/parts.glb", index: 0 }
  - name: leaves
    mesh: { file: "@assets/parts.glb", index: 0, materials: [null], weights: [0.5], instances: 0 }
  - name: rock
    model: "@assets/rock.glb"
  - name: inner
    prefab: "@assets/inner.prefab.yaml"
clips:
  - { name: rise, file: "@assets/parts.glb", index: 0 }
extras: { author: prefab }
extensions: { GAME_tags: [flag] }
