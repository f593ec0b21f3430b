// The camera and the light. All that they show comes from the library.
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js"
import { Engine } from "@babylonjs/core/Engines/engine.js"
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js"
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js"
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js"
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js"
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import { Scene } from "@babylonjs/core/scene.js"

export const createStage = (canvas) => {
  const engine = new Engine(canvas, true, {}, true)
  const scene = new Scene(engine)
  scene.useRightHandedSystem = true
  scene.clearColor = new Color4(0.62, 0.75, 0.87, 1)

  const camera = new ArcRotateCamera("camera", 1.05, 1.15, 11.5, new Vector3(0, 0.3, 0), scene)
  Object.assign(camera, { lowerRadiusLimit: 3, upperRadiusLimit: 30, upperBetaLimit: 1.5, wheelDeltaPercentage: 0.02 })
  camera.attachControl()

  const sky = new HemisphericLight("sky", Vector3.Up(), scene)
  Object.assign(sky, { intensity: 0.6, groundColor: new Color3(0.5, 0.45, 0.4) })
  const sun = new DirectionalLight("sun", new Vector3(-0.7, -1, -0.45), scene)
  Object.assign(sun, { intensity: 2.4, diffuse: new Color3(1, 0.94, 0.84), autoCalcShadowZBounds: true })
  const shadows = new ShadowGenerator(2048, sun)
  Object.assign(shadows, { usePercentageCloserFiltering: true, bias: 0.004 })

  addEventListener("resize", () => engine.resize())
  engine.runRenderLoop(() => scene.render())
  return { scene, shadows }
}
