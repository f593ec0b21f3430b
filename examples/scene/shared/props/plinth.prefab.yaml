version: 1
nodes:
  - name: Block
    mesh:
      file: "@shared/props/plinth/meshes.glb"
      index: 0
      materials:
        - "@shared/props/plinth/materials/stone.material.yaml"
