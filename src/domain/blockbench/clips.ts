import { CHANNELS, type Channel, type Clip } from "../cuboid/cuboid-model.ts"
import { warning } from "../diagnostic/diagnostic.ts"
import type { Report } from "../diagnostic/refusal.ts"
import { ONE, type Vec3, vec3At, ZERO } from "../math/matrix.ts"
import { clamp } from "../math/portable.ts"
import type { Handle, Knot } from "./curves.ts"
import { compileMolang, readPlaceholders, type Variables } from "./molang.ts"
import type { Rig } from "./outliner.ts"
import { isOlderThan, type LeaveOut, type Project } from "./project.ts"
import { type Animation, type Animator, type Keyframe, MAX_NUMBER } from "./schema.ts"
import { bakeClips, type ClipPlan } from "./tracks.ts"

const MIN_FPS = 30
/** For a clip that has no length and moves by expressions alone. Whole turns at 90° a second fit it. */
const ENDLESS_SECONDS = 4

const INTERPOLATIONS = ["linear", "step", "catmullrom", "bezier"]
const TIMING_SETTINGS = ["anim_time_update", "blend_weight", "start_delay", "loop_delay"] as const

/** Before 5.0, keyframes have Bedrock's signs. */
const OLD_SIGNS: Record<Channel, Vec3> = { position: [-1, 1, 1], rotation: [-1, -1, 1], scale: ONE }

interface Reading {
  readonly placeholders: Variables
  readonly signs: Vec3
  readonly fps: number
  readonly onFault: (source: string | number, reason: string) => void
}

/** Times are saved rounded, as 0.5417 for 13/24. */
const snapped = (seconds: number, fps: number): number => {
  const onFrame = Math.round(seconds * fps) / fps
  return Math.abs(onFrame - seconds) < 1e-4 ? onFrame : seconds
}

const knotOf = (keyframe: Keyframe, { placeholders, signs, fps, onFault }: Reading): Knot & { cost: number } => {
  const atRest = keyframe.channel === "scale" ? 1 : 0
  let cost = 0
  const vectorOf = (sources: readonly (string | number | null | undefined)[], factors: Vec3, fallback: number) => {
    const parts = sources.map((given, k) => {
      const source = given ?? fallback
      const expression = compileMolang(source, placeholders, fallback)
      if (expression.fault) onFault(source, expression.fault)
      cost += expression.cost
      return (seconds: number): number => {
        const value = expression.at(seconds)
        if (Math.abs(value) <= MAX_NUMBER) return value * factors[k]
        onFault(source, `it is not always a usable number, and then counts as ${fallback}`)
        return fallback
      }
    })
    return (seconds: number): Vec3 => vec3At(parts.map((part) => part(seconds)))
  }
  const handleOf = (side: "left" | "right", reach: number): Handle => ({
    seconds: vectorOf(keyframe[`bezier_${side}_time`] ?? [reach, reach, reach], ONE, reach)(0),
    value: vectorOf(keyframe[`bezier_${side}_value`] ?? ZERO, signs, 0)(0)
  })
  const points = keyframe.data_points.length > 0 ? keyframe.data_points.slice(0, 2) : [{}]
  const [pre, post = pre] = points.map(({ x, y, z }) => vectorOf([x, y, z], signs, atRest))
  return {
    seconds: snapped(keyframe.time, fps),
    interpolation: keyframe.interpolation ?? "linear",
    pre,
    post,
    moves: cost > 0,
    left: handleOf("left", -0.1),
    right: handleOf("right", 0.1),
    cost
  }
}

const noteLosses = (clip: string, animator: Animator, leaveOut: LeaveOut): void => {
  for (const { channel, interpolation, easing } of animator.keyframes ?? []) {
    if (!CHANNELS.includes(channel as Channel)) leaveOut(`Keyframes of the channel "${channel}"`, clip)
    else if (!INTERPOLATIONS.includes(interpolation ?? "linear"))
      leaveOut(`Curves of the type "${interpolation}"`, clip)
    if (easing && easing !== "linear") leaveOut("GeckoLib easings", clip)
    if (channel !== "rotation") continue
    if (animator.rotation_global) leaveOut("Settings to rotate in global space", clip)
    if (animator.quaternion_interpolation) leaveOut("Settings to blend as quaternions", clip)
  }
}

const loopOf = ({ loop }: Animation): Clip["loop"] =>
  loop === "loop" || loop === true ? "loop" : loop === "hold" ? "hold_on_last_frame" : "once"

export const readClips = (project: Project, { joints }: Rig, report: Report, leaveOut: LeaveOut): Clip[] => {
  const placeholders = readPlaceholders(project.variable_placeholders || project.animation_variable_placeholders || "")
  const byName = new Map([...joints.values()].reverse().map((joint) => [joint?.name.toLowerCase(), joint]))

  /** The keyframes of each channel of each joint. A clip pasted from another project finds its groups by name. */
  const curvesOf = (clip: string, animation: Animation, fps: number) => {
    const entries = Object.entries(animation.animators ?? {})
    const taken = new Set(entries.map(([uuid]) => joints.get(uuid)))
    return entries.flatMap(([uuid, animator]) => {
      if (joints.has(uuid) && !joints.get(uuid)) return []
      noteLosses(clip, animator, leaveOut)
      const channels = CHANNELS.filter((channel) => animator.keyframes?.some((key) => key.channel === channel))
      if (channels.length === 0) return []
      const joint = joints.get(uuid) ?? byName.get(animator.name?.toLowerCase())
      if (!joint || (!joints.has(uuid) && taken.has(joint))) {
        const message = `The clip "${clip}" has keyframes for "${animator.name ?? uuid}", which is no group of the model.`
        report(warning("bbmodel.animator", message, { hint: "They were left out. Move them to a group." }))
        return []
      }
      taken.add(joint)
      let warned = false
      const onFault: Reading["onFault"] = (source, reason) => {
        if (warned) return
        warned = true
        const shown = String(source).trim().slice(0, 120)
        const message = `In the clip "${clip}", the bone "${joint.name}" has the Molang "${shown}": ${reason}.`
        report(
          warning("bbmodel.molang", message, {
            hint: "Correct it, or give its names values under Variable Placeholders."
          })
        )
      }
      return channels.map((channel) => {
        const signs = isOlderThan(project, 5, 0) ? OLD_SIGNS[channel] : ONE
        const knots = (animator.keyframes ?? [])
          .filter((keyframe) => keyframe.channel === channel)
          .map((keyframe) => knotOf(keyframe, { placeholders, signs, fps, onFault }))
          .sort((a, b) => a.seconds - b.seconds)
        return { joint, channel, knots: knots.filter(({ seconds }, at) => seconds !== knots.at(at + 1)?.seconds) }
      })
    })
  }

  const planOf = (animation: Animation): ClipPlan => {
    const name = animation.name || "animation"
    // A multiple of the timeline's grid, so that keyframes fall on frames.
    const grid = clamp(Math.round(animation.snapping || 24), 1, 120)
    const fps = grid * Math.ceil(MIN_FPS / grid)
    const curves = curvesOf(name, animation, fps)
    for (const setting of TIMING_SETTINGS) {
      if (String(animation[setting] ?? "").trim() !== "") leaveOut(`Clips' "${setting}" settings`, name)
    }
    const all = curves.flatMap(({ knots }) => knots)
    let length = Math.max(0, animation.length ?? 0) || all.reduce((last, { seconds }) => Math.max(last, seconds), 0)
    if (length === 0 && all.some(({ moves }) => moves)) {
      length = ENDLESS_SECONDS
      const message = `The clip "${name}" moves by Molang and has no length, so ${length} seconds of it were taken.`
      report(warning("bbmodel.length", message, { hint: "Set its length to one cycle of the motion." }))
    }
    const [durationSeconds, loop] = [Math.max(snapped(length, fps), 1 / fps), loopOf(animation)]
    if (curves.length === 0) {
      const message = `The clip "${name}" moves nothing, and a GLB cannot hold such a clip.`
      report(warning("bbmodel.empty-clip", message, { hint: "Give it a keyframe, or delete it." }))
    }
    return { name, durationSeconds, fps, loop, curves }
  }

  return bakeClips((project.animations ?? []).map(planOf))
}
