version: 1
nodes:
  - name: Plinth
    prefab: "@shared/props/plinth.prefab.yaml"
  - name: Griffin
    prefab: "@shared/creatures/griffin.prefab.yaml"
    translation: [0, 0.6, 0]
