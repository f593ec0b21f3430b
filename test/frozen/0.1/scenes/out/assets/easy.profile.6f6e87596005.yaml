version: 1
values:
  seed: 18446744073709551615
  answer: yes
  snail: { speed: 1.0, lives: 3 }
