import { extensionOf } from "../../../domain/base/path/path.ts"
import { lazily } from "../engine/jobs/job.ts"
import { defineFormat, type Effort } from "../engine/plugin.ts"
import { PICTURE_FORMAT } from "./pictures.ts"

const withReader = lazily(() => import("../media/hdr.ts"))

export const hdrMemory: Effort["memory"] = async ([bytes]) => (await import("../media/hdr.ts")).memoryFor(bytes)

/** Radiance and OpenEXR. Reading only checks and measures, and `transforms/skies.ts` makes the file that ships. */
export const hdrFormat = defineFormat<Record<never, never>, { readonly extension: string }>({
  name: "hdr",
  extensions: ["hdr", "exr"],
  ...PICTURE_FORMAT,
  // Maps of terrain and medical scans have a ".hdr" too, which is their header.
  detect: async ({ path, bytes }, tools) =>
    extensionOf(path) === "exr" || (await import("../media/hdr.ts")).isPicture(bytes, tools),
  plan: ({ path }) => ({ options: { extension: extensionOf(path) }, memory: hdrMemory }),
  read: ({ bytes }, { extension }) => withReader(({ importHdr }) => importHdr({ extension, bytes }))
})
