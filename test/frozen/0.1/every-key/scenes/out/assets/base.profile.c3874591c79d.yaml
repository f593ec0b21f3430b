version: 1
values: { lives: 3, far: 100 }
