// Written by Ashfox. Each build replaces this file.
import type {} from "ashfox/runtime"

export type Assets = {
  "Big Sky.png": { kind: "sprite" }
  "atlas:ui-0": { kind: "atlas" }
  "credits.txt": { kind: "file" }
  "models/snail.ashfox": { kind: "model"; clip: "idle" | "crawl" }
  "sounds/hum.wav": { kind: "sound"; variant: "default" }
  "ui/coin.png": { kind: "sprite" }
  "ui/heart.png": { kind: "sprite" }
}

declare module "ashfox/runtime" {
  interface Register {
    assets: Assets
  }
}
