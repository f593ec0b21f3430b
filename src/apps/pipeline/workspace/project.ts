/** What to build for the path that was named: a workspace, the workspace around a source, or that source alone. */

import * as Effect from "effect/Effect"
import { error, hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import { nameOf, parentOf, pathWithin } from "../../../domain/base/path/path.ts"
import { WORKSPACE_NAME } from "../../../domain/deliveries/workspace/paths.ts"
import { loneWorkspace, type Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step, stopOnErrors } from "../../failure.ts"
import { readOne } from "../deliveries/lone-source.ts"
import { givesOnlyFiles, readPaths } from "../deliveries/select.ts"
import { variantsOf } from "../deliveries/variants.ts"
import type { Build } from "../engine/build.ts"
import { candidatesFor } from "../engine/toolkit.ts"
import { CurrentToolkit } from "../toolkit/current.ts"
import { type Compiled, compileWorkspace } from "./compile.ts"
import { findWorkspaceRoot, readWorkspace, workspaceRoot } from "./open.ts"

export interface Project {
  readonly root: string
  readonly purpose: string
  readonly read: (build: Build) => Step<Workspace>
  readonly compile: (build: Build, workspace: Workspace) => Step<Compiled>
}

const wholeWorkspace = (root: string): Project => ({
  root,
  purpose: "workspace",
  read: readWorkspace,
  compile: compileWorkspace
})

const workspaceAround = (root: string, file: string): Project => ({
  ...wholeWorkspace(root),
  compile: Effect.fnUntraced(function* (build, workspace) {
    const compiled = yield* compileWorkspace(build, workspace)
    if (compiled.products.has(file) || hasErrors(compiled.warnings)) return compiled
    const message = `This is not an entry of the ${WORKSPACE_NAME} in "${root}".`
    const hint = 'Name an entry or the workspace. "ashfox export" takes any source by itself.'
    return yield* fail(root, error("source.entry", message, { file, hint }))
  })
})

const loneSource = (root: string, file: string): Project => ({
  root,
  purpose: file,
  read: Effect.fnUntraced(function* (build) {
    const { name, product } = yield* readOne(build, file)
    // Only the plain model is exported, but its variants must be sound, as those of a workspace's entries must.
    const { products, diagnostics } = yield* readPaths(build, variantsOf(file, product), {})
    yield* stopOnErrors(root, [...diagnostics, ...[...products.values()].flatMap(({ obstacles = [] }) => obstacles)])
    return loneWorkspace(file, name)
  }),
  compile: compileWorkspace
})

export const openProject: (path: string) => Step<Project> = Effect.fnUntraced(function* (path) {
  const fs = yield* FileSystem
  const real = yield* fs.realPath(path)
  const [stat] = yield* fs.statMany([real])
  if (stat?.kind !== "file" || candidatesFor(yield* CurrentToolkit, real).every(givesOnlyFiles))
    return wholeWorkspace(yield* workspaceRoot(path))
  const root = yield* findWorkspaceRoot(parentOf(real))
  return root === undefined
    ? loneSource(parentOf(real), nameOf(real).normalize("NFC"))
    : workspaceAround(root, (pathWithin(root, real) as string).normalize("NFC"))
})
