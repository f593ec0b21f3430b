/** Tiny sources with the names that the pages use. */
import { PNG } from "pngjs"
import { expect } from "vitest"
import { PROJECT, readTree } from "../support/cli.ts"
import { independentReader } from "../support/gltf-check.ts"
import { pngOf } from "../support/images.ts"
import { figure, level } from "../support/library-exports.ts"
import { toneWav } from "../support/sounds.ts"
import { type Files, newProject, type Project } from "./project.ts"

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]))

export const beep = (frames = 2400) => toneWav({ frames, amplitude: 0.4 })

export const readGlb = async (bytes: Uint8Array) => (await independentReader()).readBinary(new Uint8Array(bytes))

/** Gives new names to a GLB's nodes and material variants. */
const renamed = async (glb: Promise<Uint8Array>, names: Record<string, string>) => {
  const document = await readGlb(await glb)
  const root = document.getRoot()
  const variants = root.listExtensionsUsed().flatMap((extension) => extension.listProperties())
  for (const part of [...root.listNodes(), ...variants]) part.setName(names[part.getName()] ?? part.getName())
  return (await independentReader()).writeBinary(document)
}

/** A skinned figure with the bones `hips`, `head`, `arm`, `hand` and `leg`, unless `bones` renames them. */
export const character = (clips: string[], bones: Record<string, string> = {}) => renamed(figure({ clips }), bones)

export const assetsOf = ({ json }: Project, folder: string) =>
  Object.fromEntries(json(`${folder}/assets.json`).assets.map((asset) => [asset.id, asset]))

export const pictureOf = (png: Uint8Array) => PNG.sync.read(Buffer.from(png))

/** A picture in the manual must be what the command beside it draws. */
export const expectPicture = ({ read }: Project, name: string) => {
  const [shown, drawn] = [readTree(`${PROJECT}/docs/images`)[name], read(name)].map(pictureOf)
  expect(drawn.data.equals(shown.data), `docs/images/${name} is what its command draws`).toBe(true)
}

export const HERON_GRAPH = {
  initial: "move",
  states: {
    move: {
      blend: [
        { clip: "Idle", speed: 0 },
        { clip: "Wade", speed: 1 }
      ]
    },
    takeOff: { clip: "TakeOff", loop: false, next: "move" }
  }
}

const makeStudioLibrary = async () => {
  const project = newProject({
    "exports/heron.glb": await character(["Idle", "Wade", "TakeOff"]),
    "exports/town.glb": await renamed(level({ name: "brick", colour: pngOf(8, 8, 1), wet: 0.25 }), { Wet: "mossy" }),
    "exports/oak_albedo.png": pngOf(8, 8, 2),
    "ids.json": {
      characters: { heron: { sources: ["exports/heron.glb"], graph: HERON_GRAPH } },
      clips: {
        "heron-clips": { sources: ["exports/heron.glb"], clips: { Wade: { notifies: [{ name: "step", time: 0.25 }] } } }
      }
    }
  })
  await project.run("ashfox library keygen")
  await project.run("ashfox library make --from exports --out library --sign-key library.key")
  return { files: project.tree("library"), publicKey: String(project.read("library.pub")) }
}

let made: ReturnType<typeof makeStudioLibrary> | undefined

/** A signed library with the character `heron` and the materials `brick` and `oak`. */
export const studioLibrary = () => {
  made ??= makeStudioLibrary()
  return made
}
