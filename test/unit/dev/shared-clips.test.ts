/** A body and the file of its clips stay as they were for a running game, while either is broken. */
import { expect, it } from "vitest"
import { pngOf } from "../../support/images.ts"
import { liveProject } from "../../support/live.ts"
import { walker } from "../../support/walkers.ts"

it.each(["knight.glb", "walk.glb"])("keeps a clip in place while %s is broken", async (path) => {
  const live = await liveProject({
    "ashfox.json": { rules: [{ match: "knight.glb", clips: ["walk.glb"], inPlace: true }] },
    "knight.glb": await walker(),
    "walk.glb": await walker({ mesh: false, moves: [{ name: "walk", forward: 2 }] }),
    "coin.png": pngOf(2, 2)
  })
  const before = await live.served()
  expect(before["knight.glb"].clips).toMatchObject([{ name: "walk", from: "walk.glb", speed: 1 }])
  await live.save(path, "glTF")
  expect([live.last().built, await live.served()]).toEqual([undefined, before])
})
