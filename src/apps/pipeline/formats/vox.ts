import { take } from "../../../domain/base/diagnostic/refusal.ts"
import { resolveSettings, type Settings } from "../../../domain/base/settings.ts"
import type { LengthUnit } from "../../../domain/operations/pose/unit.ts"
import { defineFormat } from "../engine/plugin.ts"

export const voxFormat = defineFormat({
  name: "vox",
  extensions: ["vox"],
  kinds: ["model"],
  ignoresPath: true,
  settings: {
    // 16 voxels to a block, as in the language's models.
    voxelSize: {
      type: "number",
      value: "metres",
      default: 1 / 16,
      range: { minimum: 0.000001, maximum: 1000 },
      help: "The side of a .vox model's voxel, in metres"
    }
  },
  read: async ({ bytes }, { voxelSize }, { report, warn }) => {
    const { decodeVox } = await import("../../../domain/formats/vox/decode.ts")
    const decoded = decodeVox(bytes, voxelSize)
    if (decoded.diagnostics.some(({ code }) => code === "vox.palette")) {
      return void warn("The file holds a palette and no model, so it gives no asset.", { code: "vox.palette" })
    }
    return (await import("../media/products.ts")).modelProduct(take(decoded, report))
  }
})

/** The unit in which a model's author counts. */
export const voxelUnit = (settings: Settings): LengthUnit => {
  const { voxelSize }: Settings = resolveSettings(voxFormat.settings ?? {}, settings)
  return { name: "voxel", metres: Number(voxelSize) }
}
