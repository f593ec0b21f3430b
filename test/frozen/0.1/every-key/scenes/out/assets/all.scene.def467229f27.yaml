version: 1
environment: "@assets/all.environment.yaml"
profile: "@assets/all.profile.yaml"
nodes:
  - name: pole
    light: { kind: spot, color: [1, 0.5, 0.25], intensity: 20, range: 8, innerConeAngle: 0.25, outerConeAngle: 0.5 }
    camera: { kind: perspective, yfov: 0.7, znear: 0.1, zfar: 50, aspectRatio: 1.5 }
  - name: map
    light: { kind: point }
    camera: { kind: orthographic, xmag: 4, ymag: 3, znear: 0, zfar: 10 }
  - name: camp
    prefab: "@assets/all.prefab.yaml"
    replaceMaterials: { "@assets/base.material.yaml": "@assets/all.material.yaml" }
    overrides:
      - node: [inner, socket]
        translation: [0, 5, 0]
        rotation: [1, 0, 0, 0]
        scale: [3, 3, 3]
        visible: false
        mesh: { file: "@assets/parts.glb", index: 0, materials: [null], weights: [1], instances: 0 }
        light: { kind: spot, color: [0, 1, 0], intensity: 2, range: 3, innerConeAngle: 0.1, outerConeAngle: 0.2 }
        camera: { kind: perspective, yfov: 1, znear: 1, zfar: 9, aspectRatio: 2 }
        extras: { wired: true }
        children: [{ name: bulb }]
      - node: [inner, mount]
        light: { kind: point }
        camera: { kind: orthographic, xmag: 2, ymag: 1, znear: 1, zfar: 5 }
      - node: leaves
        materials: ["@assets/glass.material.yaml"]
        light: { kind: directional }
clips:
  - { name: lift, file: "@assets/parts.glb", index: 0 }
extras: { author: scene }
extensions: { GAME_tags: [camp] }
