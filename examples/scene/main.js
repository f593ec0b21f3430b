import { loadScene } from "ashfox/three"
import { Scene, WebGLRenderer } from "three"

const status = document.querySelector("p")
const renderer = new WebGLRenderer({ canvas: document.querySelector("canvas"), antialias: true })
const scene = new Scene()

let alarmed = false
addEventListener("pointerdown", () => {
  alarmed = !alarmed
})

const start = async () => {
  // This reads the assets.json beside the page: the development server's, or the bundle's.
  const terrace = await loadScene("@assets/terrace.scene.yaml", { scene })
  const guard = terrace.instance("Guard/Griffin")
  const camera = terrace.camera()
  const stillness = matchMedia("(prefers-reduced-motion: reduce)")

  const fit = () => {
    renderer.setPixelRatio(devicePixelRatio)
    renderer.setSize(innerWidth, innerHeight)
    camera.aspect = innerWidth / innerHeight
    camera.updateProjectionMatrix()
  }
  addEventListener("resize", fit)
  fit()

  let before
  renderer.setAnimationLoop((now) => {
    // Read in every frame, so that an edit of the profile shows at once.
    const { clip, alarmClip, speed } = terrace.profile.guard
    guard.play(alarmed ? alarmClip : clip, { speed, fadeSeconds: 0.3 })
    if (alarmed || !stillness.matches) terrace.update((now - (before ?? now)) / 1000)
    before = now
    renderer.render(scene, camera)
    status.textContent = alarmed ? "Click to calm the guard" : "Click to startle the guard"
  })
}

start().catch((error) => {
  status.textContent = error.message
})
