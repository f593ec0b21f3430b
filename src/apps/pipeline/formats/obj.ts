import { extensionOf } from "../../../domain/base/path/path.ts"
import { MAX_OBJ_BYTES } from "../../../domain/formats/obj/limits.ts"
import { lazily } from "../engine/jobs/job.ts"
import { defineFormat, type Reference, type Source } from "../engine/plugin.ts"
import { classicFormat, textureReference } from "./classic.ts"

const withReader = lazily(() => import("../media/import-obj.ts"))
const loadText = () => import("../../../domain/formats/obj/statements.ts")

const librariesOf = async ({ path, bytes }: Source): Promise<Reference[]> => {
  const { librariesIn } = await import("../../../domain/formats/obj/libraries.ts")
  const libraries = librariesIn((await loadText()).textOf(bytes), path)
  return libraries.map(({ name, line }) => ({
    path: name,
    role: "part",
    endings: ["mtl"],
    namesParts: true,
    ...(line && { line, column: 1 })
  }))
}

/** Reading the model reports what is wrong with the file. */
const texturesOf = async ({ path, bytes }: Source): Promise<Reference[]> => {
  const { parseMtl, texturesIn } = await import("../../../domain/formats/obj/mtl.ts")
  const maps = new Map(texturesIn(parseMtl(bytes, path, () => {})).map((map) => [map.file, map.span?.line]))
  return [...maps].map(([file, line]) => ({ ...textureReference(file), line, column: 1 }))
}

const classic = classicFormat("obj")

/** The text, its lists of numbers and the GLB. An estimate. */
const MEMORY_PER_BYTE = 8

export const objFormat = defineFormat({
  ...classic,
  limit: { bytes: MAX_OBJ_BYTES, code: "obj.limit", what: "an OBJ file", hint: "Split it, or export it as glTF." },
  detect: async ({ bytes }) => (await loadText()).isWavefront(bytes),
  references: (source) => (extensionOf(source.path) === "mtl" ? texturesOf(source) : librariesOf(source)),
  memory: async (inputs) => MEMORY_PER_BYTE * inputs[0].length + (await classic.memory(inputs)),
  read: (source) => withReader(({ importObj }) => importObj(source))
})
