import { error, type Outcome, outcome } from "../diagnostic/diagnostic.ts"
import { inSourceOrder } from "../diagnostic/order.ts"
import { schemaProblems } from "../json/schema-problems.ts"
import { parseSettingsFile, type SettingsFile } from "../json/settings-file.ts"
import { MAX_WORKSPACE_BYTES } from "../limits.ts"
import { packSettings } from "../pack/settings.ts"
import { resolveWithinRoot } from "../path/path.ts"
import { showSize } from "../text/amounts.ts"
import { consistencyProblems } from "./consistency.ts"
import { WORKSPACE_NAME } from "./paths.ts"
import { WorkspaceFile } from "./schema.ts"
import type { Workspace } from "./workspace.ts"

const CODE = "workspace.config"

const withDefaults = (file: WorkspaceFile, spanAt: SettingsFile["spanAt"]): Workspace => ({
  written: { ...file, $schema: undefined },
  include: file.include ?? ["**/*.ashfox"],
  ignore: file.ignore ?? [],
  buildDirectory: file.build?.directory ?? "dist/build",
  exports: (file.exports ?? []).map((item, at) => ({
    name: item.name,
    file: resolveWithinRoot("", item.file ?? "")?.normalize("NFC") ?? "",
    format: item.format,
    directory: item.directory ?? `dist/exports/${item.name}`,
    span: spanAt(["exports", at, item.entry ? "entry" : "file"])
  })),
  packs: (file.packs ?? []).map((pack, packAt) => ({
    name: pack.name,
    directory: pack.directory ?? `dist/${pack.name}`,
    settings: packSettings(pack),
    assets: pack.assets.map(({ id, source = "", glob, exclude = [], include = [], path }, at) => {
      const span = spanAt(["packs", packAt, "assets", at, glob === undefined ? "source" : "glob"])
      return glob === undefined ? { id: id ?? source, source, path, span } : { glob, exclude, include, path, span }
    })
  }))
})

/** Reads the bytes of a `.ashfoxworkspace`. */
export const parseWorkspace = (bytes: Uint8Array): Outcome<Workspace> => {
  if (bytes.length > MAX_WORKSPACE_BYTES) {
    const message = `The file is larger than ${showSize(MAX_WORKSPACE_BYTES)}.`
    return outcome<Workspace>(undefined, [error(CODE, message, { file: WORKSPACE_NAME, hint: "Bind assets by glob." })])
  }
  const { value: settings, diagnostics } = parseSettingsFile(bytes, WORKSPACE_NAME, CODE)
  if (!settings) return { value: undefined, diagnostics }
  const misshapen = schemaProblems(WorkspaceFile, settings.value, "error")
  if (misshapen.length > 0) return outcome<Workspace>(undefined, inSourceOrder(misshapen.map(settings.diagnose)))
  const file = settings.value as WorkspaceFile
  const workspace = withDefaults(file, settings.spanAt)
  return outcome(workspace, inSourceOrder(consistencyProblems(file, workspace).map(settings.diagnose)))
}
