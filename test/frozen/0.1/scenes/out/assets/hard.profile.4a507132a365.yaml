version: 1
base: "@assets/easy.profile.yaml"
values:
  snail: { lives: 1 }
