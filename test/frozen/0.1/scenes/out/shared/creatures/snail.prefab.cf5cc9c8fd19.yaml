version: 1
nodes:
  - name: body
    mesh:
      file: "@shared/creatures/snail/meshes.glb"
      index: 0
      materials:
        - "@shared/creatures/snail/materials/hide.material.yaml"
    children:
      - name: shell
        translation: [0, 0.125, 0.125]
        rotation: [0.08715574274765818, 0, 0, 0.9961946980917454]
        mesh:
          file: "@shared/creatures/snail/meshes.glb"
          index: 1
          materials:
            - "@shared/creatures/snail/materials/hide.material.yaml"
        children:
          - name: shell/coil
            translation: [0, -0.125, -0.125]
      - name: head
        translation: [0, 0.0625, -0.25]
        mesh:
          file: "@shared/creatures/snail/meshes.glb"
          index: 2
          materials:
            - "@shared/creatures/snail/materials/hide.material.yaml"
        children:
          - name: left_stalk
            translation: [-0.0625, 0.25, -0.125]
            rotation: [-0.08608271092777123, 0.013634161991913888, 0.15583918467189653, 0.9839298882679104]
            mesh:
              file: "@shared/creatures/snail/meshes.glb"
              index: 3
              materials:
                - "@shared/creatures/snail/materials/hide.material.yaml"
            children:
              - name: left_stalk/stalk
                translation: [0.0625, -0.3125, 0.375]
              - name: left_stalk/eye
                translation: [0.0625, -0.3125, 0.375]
          - name: right_stalk
            translation: [0.0625, 0.25, -0.125]
            rotation: [-0.08608271092777123, -0.013634161991913888, -0.15583918467189653, 0.9839298882679104]
            mesh:
              file: "@shared/creatures/snail/meshes.glb"
              index: 4
              materials:
                - "@shared/creatures/snail/materials/hide.material.yaml"
            children:
              - name: right_stalk/stalk
                translation: [-0.0625, -0.3125, 0.375]
              - name: right_stalk/eye
                translation: [-0.0625, -0.3125, 0.375]
          - name: head/neck
            translation: [0, -0.0625, 0.25]
          - name: head/mouth
            translation: [0, 0.0625, -0.1875]
      - name: body/foot
clips:
  - name: idle
    file: "@shared/creatures/snail/animations.glb"
    index: 0
  - name: crawl
    file: "@shared/creatures/snail/animations.glb"
    index: 1
extras:
  ashfoxForward: north
