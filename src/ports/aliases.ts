/**
 * Adds `@assets` and `@shared` to any filesystem. This is the only code that turns an alias into a physical path, and
 * neither its results nor its errors give one back. It lies beside the port because use cases mount a workspace's roots.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { ALIASES, type Alias, aliasOf } from "../domain/base/path/logical.ts"
import { joinPath, parentOf, pathWithin, resolveWithinRoot } from "../domain/base/path/path.ts"
import { FileSystem, FileSystemError } from "./file-system.ts"

/** Folders, as a user types them. They need not exist yet. */
export interface AssetRoots {
  /** What `@assets` stands for. In a use case, by default the workspace's folder for it, or else `./assets`. */
  readonly assets?: string
  /** What `@shared` stands for. In a use case, by default the workspace's folder for it, if there is one. */
  readonly shared?: string
}

export type Mounts = ReadonlyMap<Alias, string>

/** Tells the host of each mount, so that it can watch the folders or quote a line from a file in them. */
export const OnMount = Context.Reference<(mounts: Mounts) => void>("ashfox/OnMount", { defaultValue: () => () => {} })

/** The folders that the aliases stand for. */
export const Mounted = Context.Reference<Mounts>("ashfox/Mounted", { defaultValue: () => new Map() })

type Service = FileSystem["Service"]

/** Whether a call follows a link at the path itself, or only those above it. */
type Reach = "target" | "entry"

const denied = (path: string, reason: string) =>
  Effect.fail(new FileSystemError({ reason: "denied", path, message: `"${path}" ${reason}.` }))

const withAliases = (fs: Service, mounts: Mounts): Service => {
  const longestFirst = [...mounts].sort(([, a], [, b]) => b.length - a.length)
  const hidePhysical = (cause: FileSystemError): FileSystemError => {
    for (const [alias, root] of longestFirst) {
      const within = pathWithin(root, cause.path)
      if (within !== undefined) return cause.at(within === "" ? alias : `${alias}/${within}`)
    }
    return cause
  }

  const resolve = Effect.fnUntraced(function* (paths: readonly string[], reach: Reach) {
    const physical = [...paths]
    const logical: { path: string; root: string; place: string }[] = []
    for (const [at, path] of paths.entries()) {
      const alias = aliasOf(path)
      if (!alias) continue
      const root = mounts.get(alias)
      if (root === undefined) return yield* denied(path, `needs a folder for ${alias}, and none is set`)
      const below = path.includes("\\") ? undefined : resolveWithinRoot("", path.slice(alias.length))
      if (below === undefined) return yield* denied(path, `leaves ${alias}`)
      physical[at] = joinPath(root, below)
      if (below !== "") logical.push({ path, root, place: physical[at] })
    }
    const stats = reach === "target" ? yield* fs.statMany(logical.map(({ place }) => place)) : []
    const checked = new Set<string>()
    for (const [at, { path, root, place }] of logical.entries()) {
      const isLink = stats[at]?.kind === "link"
      const followed = isLink ? place : parentOf(place)
      if (followed === root || checked.has(`${root}\0${followed}`)) continue
      checked.add(`${root}\0${followed}`)
      const real = yield* fs.realPath(followed)
      // A link that resolves to itself dangles, and a write through it could land anywhere.
      if (pathWithin(root, real) === undefined || (isLink && (yield* fs.statMany([real]))[0]?.kind === "link")) {
        return yield* denied(path, `leaves ${aliasOf(path)} through a symbolic link`)
      }
    }
    return physical
  })

  const through = <A, R>(
    paths: readonly string[],
    reach: Reach,
    call: (physical: readonly string[]) => Effect.Effect<A, FileSystemError, R>
  ): Effect.Effect<A, FileSystemError, R> =>
    paths.some(aliasOf) ? Effect.mapError(Effect.flatMap(resolve(paths, reach), call), hidePhysical) : call(paths)

  return {
    ...fs,
    aliases: () => Effect.succeed([...mounts.keys()]),
    realPath: (path) =>
      aliasOf(path)
        ? through([path], "target", () => Effect.succeed(resolveWithinRoot("", path) as string))
        : fs.realPath(path),
    statMany: (paths) => through(paths, "entry", fs.statMany),
    listMany: (folders) => through(folders, "target", fs.listMany),
    readMany: (paths) => through(paths, "target", fs.readMany),
    readRange: (path, start, end) => through([path], "target", ([place]) => fs.readRange(place, start, end)),
    writeTree: (root, files) =>
      aliasOf(root)
        ? through([root, ...files.map(({ path }) => joinPath(root, path))], "target", ([place]) =>
            fs.writeTree(place, files)
          )
        : fs.writeTree(root, files),
    append: (path, chunks) => through([path], "target", ([place]) => fs.append(place, chunks)),
    flush: (paths) => through(paths, "target", (places) => fs.flush?.(places) ?? Effect.void),
    renameMany: (moves) =>
      through(
        moves.flatMap(({ from, to }) => [from, to]),
        "entry",
        (places) => fs.renameMany(moves.map((_, at) => ({ from: places[2 * at], to: places[2 * at + 1] })))
      ),
    removeMany: (paths) => through(paths, "entry", fs.removeMany),
    removeEmptyFolders: (folders) => through(folders, "entry", fs.removeEmptyFolders),
    link: (path, target) => through([path], "entry", ([place]) => fs.link(place, target)),
    lock: (folder) => through([folder], "target", ([place]) => fs.lock(place))
  }
}

const mount = Effect.fnUntraced(function* (roots: AssetRoots) {
  const fs = yield* FileSystem
  const mounts = new Map<Alias, string>()
  for (const alias of ALIASES) {
    const folder = alias === "@assets" ? roots.assets : roots.shared
    if (folder !== undefined) mounts.set(alias, yield* fs.realPath(folder))
  }
  const tell = yield* OnMount
  tell(mounts)
  return Context.add(Context.make(FileSystem, withAliases(fs, mounts)), Mounted, mounts)
})

/**
 * Runs `work` on the present filesystem, where paths may then start with `@assets` or `@shared`.
 *
 * @example
 * ```ts
 * import { nodeLayer, readNodeFile, withAssetRoots } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const read = withAssetRoots({ assets: "assets" }, readNodeFile("@assets/easy.profile.yaml"))
 * const { diagnostics } = await Effect.runPromise(Effect.provide(read, nodeLayer()))
 * console.log(diagnostics) // => []
 * ```
 */
export const withAssetRoots = <A, E, R>(
  roots: AssetRoots,
  work: Effect.Effect<A, E, R>
): Effect.Effect<A, E | FileSystemError, R | FileSystem> =>
  Effect.flatMap(mount(roots), (services) => Effect.provide(work, services))
