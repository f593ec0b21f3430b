import { lazily } from "../engine/jobs/job.ts"
import { defineFormat } from "../engine/plugin.ts"
import { PICTURE_FORMAT } from "./pictures.ts"

const withReader = lazily(() => import("../media/ktx2.ts"))

/** A KTX2 file is checked, and ships as it is but for its metadata. */
export const ktx2Format = defineFormat({
  name: "ktx2",
  extensions: ["ktx2"],
  ...PICTURE_FORMAT,
  // The cubemap that `import` makes of a sky belongs to its environment, and the sky is the asset.
  detect: async ({ path, bytes }) =>
    !path.endsWith(".cubemap.ktx2") ||
    !(await import("../../../domain/formats/hdr/cubemap-file.ts")).hasCubemapHeader(bytes),
  read: ({ bytes }) => withReader(({ importKtx2 }) => importKtx2(bytes))
})
