import * as Effect from "effect/Effect"
import type { FolderSelection } from "../../../domain/folder/options.ts"
import { aliasOf } from "../../../domain/path/logical.ts"
import { documentKindOf } from "../../../domain/scene/formats.ts"
import { WORKSPACE_NAME } from "../../../domain/workspace/paths.ts"
import type { AssetRoots } from "../../../ports/aliases.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, stopOnErrors } from "../../failure.ts"
import { checkAuthored } from "../../pipeline/authored/check.ts"
import {
  findRoots,
  namesRoots,
  type RootOptions,
  rootsAround,
  rootsInFolder,
  usesAuthoredData
} from "../../pipeline/authored/roots.ts"
import type { CheckResult } from "../../pipeline/check.ts"
import type { Step } from "../../pipeline/contents.ts"
import { checkFolder } from "../../pipeline/folder.ts"
import { checkWorkspace } from "../../pipeline/workspace/build.ts"
import { findWorkspaceRoot } from "../../pipeline/workspace/open.ts"
import { openProject } from "../../pipeline/workspace/project.ts"
import { usageError } from "../arguments.ts"
import { defineCommand } from "../command.ts"
import { SELECTION_FLAGS } from "../folder-flags.ts"
import { ROOT_FLAGS } from "../root-flags.ts"
import { describeKinds } from "../summary.ts"
import { refuseFolderFlags, targetOrWorkspace } from "../target.ts"

interface Checked extends Pick<CheckResult, "root" | "warnings" | "sourceHash"> {
  readonly products: readonly { readonly kind: string }[]
}

const isPlainFolder = Effect.fnUntraced(function* (target: string) {
  const fs = yield* FileSystem
  const path = yield* fs.realPath(target)
  const [stat, workspace] = yield* fs.statMany([path, `${path}/${WORKSPACE_NAME}`])
  return stat?.kind === "folder" && !workspace
})

const checkDocuments = (paths: readonly string[], options: RootOptions): Step<Checked> =>
  Effect.map(checkAuthored(paths, options), ({ documents, ...rest }) => ({
    ...rest,
    products: documents.map(({ kind, path }) => ({ kind, entry: { file: path } }))
  }))

/** An error in one part hides none in the other. Documents are named by logical path, so any root suits them. */
const withDocuments = Effect.fnUntraced(function* (root: string, sources: Step<Checked>, options: RootOptions) {
  const [own, authored] = yield* Effect.forEach([sources, checkDocuments([], options)], (part) =>
    Effect.catchTag(part, "DiagnosticError", ({ diagnostics }) =>
      Effect.succeed<Checked>({ root, sourceHash: "", products: [], warnings: diagnostics })
    )
  )
  // A folder that holds only documents is not empty.
  const found = own.warnings.filter(({ code, file }) => code !== "source.empty" || file !== undefined)
  const warnings = yield* stopOnErrors(root, [...found, ...authored.warnings])
  const products = [...own.products, ...authored.products]
  return { root, warnings, products, sourceHash: own.sourceHash || authored.sourceHash }
})

const checkProject: (target: string, roots: AssetRoots) => Step<Checked> = Effect.fnUntraced(function* (target, roots) {
  const { root } = yield* openProject(target)
  const options = { ...roots, from: root }
  const found = yield* findRoots(options)
  const sources = checkWorkspace(target, roots)
  return yield* found.workspace && (yield* usesAuthoredData(found, roots))
    ? withDocuments(root, sources, options)
    : sources
})

const checkPlainFolder: (folder: string, selection: FolderSelection) => Step<Checked> = Effect.fnUntraced(
  function* (folder, selection) {
    const roots = yield* rootsInFolder(folder)
    const sources = checkFolder(folder, selection)
    return yield* roots ? withDocuments(roots.from as string, sources, roots) : sources
  }
)

export const command = defineCommand({
  usage: [
    ["[.ashfoxworkspace or source]", 'Checks what "ashfox build" would build from it, and its scenes and prefabs.'],
    ["<folder> [flags]", "Checks every model, image and sound in a plain folder."],
    ["--assets <folder> [--shared <folder>]", "Checks every scene, prefab, material, environment and profile there."],
    ["<YAML file or logical path>", "Checks that file, and all that it reaches."]
  ],
  arity: [0, 1],
  flags: { ...SELECTION_FLAGS, ...ROOT_FLAGS },
  run: Effect.fnUntraced(function* ([given], { assets, shared, ...selection }) {
    const roots = { assets, shared }
    const isFile = given !== undefined && (aliasOf(given) !== undefined || documentKindOf(given) !== undefined)
    const isFolder = given === undefined ? !(yield* findWorkspaceRoot(".")) : !isFile && (yield* isPlainFolder(given))
    if (isFile || !isFolder || namesRoots(roots)) yield* refuseFolderFlags(selection, SELECTION_FLAGS)
    let checked: Checked
    if (isFile)
      checked = yield* checkDocuments(aliasOf(given) === given ? [] : [given], yield* rootsAround(given, roots))
    else if (isFolder && namesRoots(roots))
      checked = yield* checkDocuments([], { assets: assets ?? given, shared, from: given })
    else if (given !== undefined && /\.ya?ml$/i.test(given)) {
      const hint = "Its name must end in .scene.yaml, .prefab.yaml, .material.yaml, .environment.yaml or .profile.yaml."
      return yield* fail(".", usageError(`The name "${given}" does not say what the file holds.`, hint))
    } else {
      const isHere = given === undefined && isFolder && (yield* rootsInFolder("."))
      const target = isHere ? "." : yield* targetOrWorkspace(given)
      checked = yield* isFolder ? checkPlainFolder(target, selection) : checkProject(target, roots)
    }
    const { root, warnings, sourceHash, products } = checked
    return { root, warnings, result: { sourceHash, products }, text: `Checked ${describeKinds(products)}: no errors.` }
  })
})
