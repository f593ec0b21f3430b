import { readFileSync } from "node:fs"
import { Vector3 } from "three"
import { afterAll, beforeAll, expect, it } from "vitest"
import { corpusLibrary } from "../../support/corpus-library.ts"
import { loadInThree } from "../../support/gltf-compare.ts"
import { corpusPath, describeWith } from "../../support/needs.ts"
import { startNginx } from "../../support/nginx.ts"
import { ENGINES, forEachEngine } from "./harness.ts"

const adventurer = (name: string, clips: string[]) => ({
  id: name.toLowerCase(),
  path: `characters/kaykit-adventurers/${name}.glb`,
  clips,
  count: 76,
  size: 2.5
})
const CHARACTERS = [
  adventurer("Knight", ["Running_A", "Death_A"]),
  adventurer("Mage", ["Spellcast_Shoot", "Sit_Floor_Down"]),
  adventurer("Barbarian", ["2H_Melee_Attack_Spin", "Jump_Full_Long"]),
  { id: "fox", path: "characters/Fox/glTF-Binary/Fox.glb", clips: ["Walk", "Run"], count: 3, size: 160 }
]

/** Where three.js's own loader and mixer put every bone of the source, between two keys. */
const sourcePoses = async ({ path, clips }: (typeof CHARACTERS)[number]) => {
  const { objects, animations, play } = await loadInThree(readFileSync(corpusPath(path)))
  const bones = objects.filter(({ isBone }) => isBone)
  return clips.map((clip) => {
    const index = animations.findIndex(({ name }) => name === clip)
    const time = 0.61 * animations[index].duration
    play(index, time)
    const places = bones.map((bone) => bone.getWorldPosition(new Vector3()).toArray())
    return { clip, time, bones: bones.map(({ userData }) => userData.name), places }
  })
}

describeWith(["chromium", "corpus", "nginx"], "a library of real characters in an engine", () => {
  let nginx, poses
  beforeAll(async () => {
    nginx = await startNginx(await corpusLibrary())
    poses = Object.fromEntries(await Promise.all(CHARACTERS.map(async (one) => [one.id, await sourcePoses(one)])))
  })
  afterAll(() => nginx?.close())

  forEachEngine(
    ({ run, allow }) => {
      beforeAll(() => void allow(nginx.url))

      it.each(CHARACTERS)("gives $id the bone poses of the source", async ({ id, count, size }) => {
        const seen = await run(
          async ({ library, showGroup, at, frame, silhouette }, { url, id, size, poses }) => {
            const lib = await library(url, { tier: "low" })
            const character = lib.character(id)
            const { groups, group } = await lib.bindClips(character)
            frame(1.5 * size, [1, 0.3, 1], [0, size / 3, 0])
            const drawn = [await silhouette()]
            const places = []
            for (const { clip, time, bones } of poses) {
              showGroup(group(clip), time)
              places.push(bones.map((bone) => at(character.model.node(bone))))
              drawn.push(await silhouette())
              group(clip).stop()
            }
            return { count: groups.length, places, pictures: new Set(drawn).size }
          },
          { url: nginx.url, id, size, poses: poses[id] }
        )
        const misses = poses[id].flatMap(({ places }, clip) =>
          places.map((place, bone) => new Vector3(...place).distanceTo(new Vector3(...seen.places[clip][bone])))
        )
        expect(misses.length).toBeGreaterThan(40)
        expect(Math.max(...misses)).toBeLessThan(size / 500)
        expect(seen).toMatchObject({ count, pictures: 3 })
      })

      it("asks the server for little", async () => {
        const cost = async (work, given?) => {
          await nginx.takeRequests()
          const result = await run(work, given)
          const requests = await nginx.takeRequests()
          return {
            result,
            paths: requests.map(({ path }) => path),
            sent: requests.reduce((sum, { sent }) => sum + sent, 0)
          }
        }
        const catalog = await cost(({ library }, url) => library(url, { tier: "low" }).then(() => {}), nginx.url)
        const listing = await cost(({ lib }) => lib.list({ type: "character" }).length)
        const knight = await cost(async (stage) => {
          stage.knight = await stage.lib.character("knight").ready
        })
        const clips = await cost(async ({ lib, knight }) => void (await lib.bindClips(knight)).group("Idle").play())
        const mage = await cost(async ({ lib }) => (await lib.bindClips(lib.character("mage"))).groups.length)
        const tierBytes = await run(async ({ lib }) => (await lib.bytes("knight")).length)

        expect(listing).toEqual({ result: 4, paths: [], sent: 0 })
        expect(knight.paths.length).toBeLessThanOrEqual(3)
        expect(knight.sent).toBeGreaterThan(tierBytes)
        expect(knight.sent).toBeLessThanOrEqual(tierBytes + 16 * 1024)
        const sourceBytes = readFileSync(corpusPath(CHARACTERS[0].path)).length
        expect(catalog.sent + knight.sent + clips.sent).toBeLessThanOrEqual(sourceBytes / 4)
        const [clipPackage, ...others] = new Set(clips.paths)
        expect([others, knight.paths.includes(clipPackage)]).toEqual([[], false])
        expect([mage.result, mage.paths.includes(clipPackage)]).toEqual([76, false])
      })
    },
    { engines: ENGINES.slice(0, 2) }
  )
})
