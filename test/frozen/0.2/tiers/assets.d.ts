// Written by Ashfox. Each build replaces this file.
import type {} from "ashfox/runtime"

export type Assets = {
  "atlas:sky-0": { kind: "atlas" }
  "atlas:ui-0": { kind: "atlas" }
  "blink.aseprite": { kind: "sprite" }
  "hill.glb": { kind: "model"; clip: never }
  "logo.svg": { kind: "file"; format: "svg" }
  "music.wav": { kind: "sound"; variant: "default" }
  "rock.glb": { kind: "model"; clip: never }
  "rules.json": { kind: "file"; format: "json"; syntax: "json" }
  "sky.png": { kind: "sprite" }
  "title.ttf": { kind: "file"; format: "font" }
  "ui/coin.png": { kind: "sprite" }
  "walk.glb": { kind: "model"; clip: "walk" }
  "walker.glb": { kind: "model"; clip: "walk" }
} & import("ashfox/runtime").PackNames<"boot" | "level", "desktop" | "low" | "loose">

declare module "ashfox/runtime" {
  interface Register {
    assets: Assets
  }
}
