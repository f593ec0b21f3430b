/** What every capture of a model starts from. All of it runs inside `attempt`. */
import { warning } from "../../base/diagnostic/diagnostic.ts"
import type { Report } from "../../base/diagnostic/refusal.ts"
import type { Bounds } from "../../base/math/bounds.ts"
import type { Model } from "../../formats/gltf/model.ts"
import type { Size } from "../../formats/image/bitmap.ts"
import { choose } from "../pose/choose.ts"
import { checkTime, chooseClip } from "../pose/choose-clip.ts"
import { limitVertices } from "../pose/placement.ts"
import { type Pose, poseAt } from "../pose/pose.ts"
import { type Rig, rigOf, shownNodes } from "../pose/rig.ts"
import type { Orbit, OwnCamera } from "./camera.ts"
import { focusOnModel, focusOnNode } from "./focus.ts"
import { frame, type Points } from "./framing.ts"
import { drawGuides, withGround } from "./guides.ts"
import { finishesOf } from "./material.ts"
import { materialIn, variantNames } from "./material-extensions.ts"
import { type CaptureOptions, checkBackground, checkNumber, checkSize } from "./options.ts"
import { drawPicture, samplesFor } from "./picture.ts"
import { budgetFor } from "./rasterizer.ts"
import type { Scene, Subject } from "./scene.ts"
import type { Images } from "./texture-source.ts"
import { cameraView, type View } from "./view.ts"

/** One frame's are all held at once, at about 50 bytes each. */
const MAX_DRAWN_VERTICES = 12_000_000

export const prepareShoot = (model: Model, images: Images, options: CaptureOptions, fallback: Size, report: Report) => {
  const size = checkSize(options, fallback)
  const zoom = checkNumber("zoom", options.zoom ?? 1, 0.01, 1000)
  const background = checkBackground(options.background)
  const rig = rigOf(model)
  const nodes = shownNodes(rig)
  limitVertices(rig, nodes, MAX_DRAWN_VERTICES)
  const variant =
    options.variant === undefined ? -1 : choose("capture", "variant", options.variant, variantNames(model.json))
  const finishes = finishesOf(model.json, images, report)
  const focus = options.node === undefined ? focusOnModel(rig, nodes, report) : focusOnNode(rig, nodes, options.node)
  const samples = samplesFor(size)
  const subject: Subject = { rig, nodes, focus, finishOf: (primitive) => finishes(materialIn(variant, primitive)) }
  const budget = budgetFor(size.width * size.height * samples * samples)
  const unit = background[3] === 255 ? options.unit : undefined
  /** Whether to draw a shadow, given whether the camera is the `perspective` preset. */
  const hasShadow = (threeQuarter: boolean): boolean => options.shadow ?? (threeQuarter && background[3] === 255)
  /** A model's own camera stands where the pose puts it, and any other is framed on the points. */
  const viewOf = (camera: Orbit | OwnCamera, pose: () => Pose, points: Points, within: Size): View => {
    if (camera.kind === "own") return cameraView(camera.camera, pose().world[camera.node], within, zoom)
    const showsGround = unit && !camera.perspective && options.node === undefined
    return frame(showsGround ? withGround(points, camera.axes) : points, camera.axes, camera.perspective, within, zoom)
  }
  const draw = (scene: Scene, view: View, stage: Bounds | undefined, ownSamples = samples) => {
    const picture = drawPicture(scene, view, { background, budget, stage, samples: ownSamples })
    if (unit) drawGuides(picture.bitmap, view, unit, background)
    return picture
  }
  return { subject, size, budget, hasShadow, viewOf, draw }
}

export type Shoot = ReturnType<typeof prepareShoot>

export const choosePose = (rig: Rig, { clip: wanted, time = 0 }: CaptureOptions, report: Report): Pose => {
  if (wanted === undefined && time === 0) return poseAt(rig)
  const clip = chooseClip("capture", rig, wanted)
  return poseAt(rig, clip.tracks, checkTime("capture", clip, time, report))
}

export const BLANK_PICTURE = warning("capture.blank", "None of the model shows from this camera.", {
  hint: "A flat or one-sided model cannot be seen from its edge or from behind. Try another camera."
})
