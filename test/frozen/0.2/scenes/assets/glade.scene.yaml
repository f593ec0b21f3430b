version: 1
environment: "@assets/sky/sky.environment.yaml"
nodes:
  - name: Solid
    prefab: "@assets/rock.prefab.yaml"
    replaceMaterials:
      "@assets/rock/materials/stone.material.yaml": "@assets/solid.material.yaml"
  - name: Cut
    prefab: "@assets/rock.prefab.yaml"
    replaceMaterials:
      "@assets/rock/materials/stone.material.yaml": "@assets/cut.material.yaml"
