/**
 * esbuild makes a chunk for each set of lazy imports that reach a module, so a build would load over a hundred files,
 * at half a millisecond each. This joins those that load together. One file for everything was slower than either.
 */
import { dirname, relative, resolve } from "node:path"
import type { BuildResult, Plugin } from "esbuild"
import { rollup } from "rollup"

/**
 * By name, the source files that start a chunk. It takes all that they import and that no chunk before it took.
 * Each must be an entry or the target of an `import()`.
 */
export type Groups = Readonly<Record<string, readonly string[]>>

const merge = async ({ outputFiles = [], metafile }: BuildResult, entries: string[], groups: Groups, out: Layout) => {
  const outputs = new Map(Object.entries(metafile?.outputs ?? {}).map(([path, output]) => [resolve(path), output]))
  const chunkOf = (source: string): string => {
    for (const [path, { entryPoint }] of outputs) if (entryPoint === source) return path
    throw new Error(`${source} starts no chunk.`)
  }
  const inputs = entries.map(chunkOf)
  const groupOf = new Map<string, string>()
  const claim = (path: string, group: string): void => {
    if (groupOf.has(path)) return
    if (!inputs.includes(path)) groupOf.set(path, group)
    for (const { kind, external, path: next } of outputs.get(path)?.imports ?? []) {
      if (kind === "import-statement" && !external) claim(resolve(next), group)
    }
  }
  for (const [group, sources] of Object.entries(groups)) for (const source of sources) claim(chunkOf(source), group)

  const texts = new Map(outputFiles.map(({ path, text }) => [path, text]))
  const bundle = await rollup({
    input: Object.fromEntries(inputs.map((path) => [relative(out.folder, path).replaceAll("\\", "/"), path])),
    treeshake: false,
    plugins: [
      {
        name: "esbuild-output",
        resolveId: (id, from) => (from === undefined ? id : id.startsWith(".") && resolve(dirname(from), id)),
        load: (path) => texts.get(path)
      }
    ]
  })
  const { output } = await bundle.generate({
    entryFileNames: "[name]",
    chunkFileNames: `${out.chunkNames}.js`,
    hoistTransitiveImports: false,
    compact: true,
    manualChunks: (path) => groupOf.get(path)
  })
  return output.flatMap((file) => {
    if (file.type !== "chunk") return []
    const text = file.code
    return { path: resolve(out.folder, file.fileName), text, contents: Buffer.from(text), hash: file.fileName }
  })
}

interface Layout {
  readonly folder: string
  readonly chunkNames: string
}

export const mergeChunks = (groups: Groups): Plugin => ({
  name: "merge-chunks",
  setup: ({ initialOptions: options, onEnd }) => {
    options.metafile = true
    onEnd(async (result) => {
      if (result.errors.length > 0) return
      const layout = { folder: resolve(options.outdir ?? "."), chunkNames: options.chunkNames ?? "[name]-[hash]" }
      result.outputFiles = await merge(result, Object.values(options.entryPoints ?? {}), groups, layout)
    })
  }
})
