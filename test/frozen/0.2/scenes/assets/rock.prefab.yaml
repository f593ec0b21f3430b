version: 1
nodes:
  - name: Head
    mesh:
      file: "@assets/rock/meshes.glb"
      index: 0
      materials:
        - "@assets/rock/materials/stone.material.yaml"
