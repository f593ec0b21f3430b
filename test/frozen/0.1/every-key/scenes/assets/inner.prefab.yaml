version: 1
nodes:
  - name: socket
  - name: mount
