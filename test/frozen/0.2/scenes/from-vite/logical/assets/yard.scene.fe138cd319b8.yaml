version: 1
nodes:
  - name: Rock
    model: "@assets/rock.glb"
