// The scenery, which is plain three.js. All that comes from the pack is in main.js.
import * as THREE from "three"

export const RADIUS = 14

const block = (color, [width, height, depth], [x, y, z]) => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(width, height, depth), new THREE.MeshLambertMaterial({ color }))
  mesh.position.set(x, y + height / 2, z)
  mesh.castShadow = true
  mesh.receiveShadow = true
  return mesh
}

export const makeMeadow = () => {
  const scene = new THREE.Scene()
  scene.background = new THREE.Color("#a8d4f0")
  scene.fog = new THREE.Fog("#a8d4f0", 20, 48)
  const sun = new THREE.DirectionalLight("#fff4dc", 2)
  sun.position.set(10, 20, 12)
  sun.castShadow = true
  sun.shadow.normalBias = 0.04
  sun.shadow.mapSize.set(2048, 2048)
  Object.assign(sun.shadow.camera, { left: -20, right: 20, top: 20, bottom: -20 })
  scene.add(sun, new THREE.HemisphereLight("#dcecff", "#7c8c5c", 1.6), block("#6aa84c", [120, 1, 120], [0, -1, 0]))

  // Steps of the golden angle spread things evenly, with no two in a row.
  const spot = (at, distance) => [Math.sin(at * 2.4) * distance, Math.cos(at * 2.4) * distance]
  for (let at = 0; at < 36; at++) {
    const [x, z] = spot(at, RADIUS + 3 + (at % 4) * 2)
    const height = 1.5 + (at % 3) * 0.6
    scene.add(block("#6b4a2c", [0.6, height, 0.6], [x, 0, z]), block("#3c8040", [2.4, 2, 2.4], [x, height, z]))
  }
  for (let at = 0; at < 120; at++) {
    const [x, z] = spot(at, 1.5 + Math.sqrt(at) * 1.2)
    scene.add(block(["#fff6d8", "#58963e", "#f2c84c", "#58963e"][at % 4], [0.1, 0.14, 0.1], [x, 0, z]))
  }
  return scene
}

export const makeCrate = (x, z) => {
  const crate = new THREE.Group()
  crate.add(block("#b98850", [0.9, 0.9, 0.9], [0, 0, 0]))
  for (const y of [0, 0.8]) crate.add(block("#7a5430", [1, 0.14, 1], [0, y, 0]))
  crate.position.set(x, 0, z)
  return crate
}
