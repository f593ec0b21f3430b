/** Builds `ashfox/browser` and its worker so that a user's bundler finds only JavaScript, and none of Node's modules. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { isBuiltin } from "node:module"
import { resolve } from "node:path"
import { gzipSync } from "node:zlib"
import { build, type Plugin } from "esbuild"
import type { Options } from "tsup"
import { WASM_FILES } from "../src/adapters/codecs/wasm-files.ts"
import { noteBundled } from "./licences.ts"

const INLINE_WASM = /(?<="data:application\/octet-stream;base64,)[\w+/=]+/

const wasmOf = (specifier: string): Uint8Array => {
  const file = readFileSync(`node_modules/${specifier}`)
  return specifier.endsWith(".wasm") ? file : Buffer.from(INLINE_WASM.exec(file.toString())?.[0] ?? "", "base64")
}

/** Codecs get their WASM from `loader`. Their glue names Node's modules in branches that a browser never takes. */
const withoutNode = (loader: string): Plugin => ({
  name: "without-node",
  setup: (bundler) => {
    bundler.onResolve({ filter: /\/load-wasm\.ts$/ }, () => ({ path: resolve(loader) }))
    bundler.onResolve({ filter: /\/start-woff2\.ts$/ }, () => ({
      path: resolve("src/adapters/browser/start-woff2.ts")
    }))
    bundler.onLoad({ filter: /wawoff2.build.\w+\.js$/, namespace: "file" }, ({ path }) => {
      const glue = readFileSync(path, "utf8").replace(INLINE_WASM, "")
      return { contents: `export default (Module, process, module, require) => {${glue}\n}` }
    })
    bundler.onResolve({ filter: /^ktx2-encoder$/ }, () => ({ path: resolve("src/adapters/browser/basis.ts") }))
    bundler.onResolve({ filter: /^embedded:basis$/ }, () => ({
      path: resolve("node_modules/ktx2-encoder/dist/basis/basis_encoder.js")
    }))
    bundler.onResolve({ filter: /^[a-z_:/]+$/ }, ({ path, importer }) =>
      isBuiltin(path) && importer.includes("node_modules") ? { path: "nothing", namespace: "nothing" } : undefined
    )
    bundler.onLoad({ filter: /.*/, namespace: "nothing" }, () => ({ contents: "" }))
  }
})

/** One file with no imports, since it must run from a blob, and since Vite refuses to split a worker by default. */
const buildWorker = async (): Promise<string> => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/entries/browser-worker.ts"],
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    write: false,
    metafile: true,
    logLevel: "error",
    // The codecs' glue makes a URL for WASM that it never fetches, and a blob's URL cannot be a base.
    define: { "import.meta.url": '"file:///"' },
    plugins: [withoutNode("src/adapters/browser/worker-wasm.ts")]
  })
  noteBundled(metafile)
  return outputFiles[0].text
}

let worker: Promise<string> | undefined

const workerScript = (): Promise<string> => {
  worker ??= buildWorker()
  return worker
}

/** Makes the other modules that `adapters/browser/embedded.d.ts` declares. */
const embedded: Plugin = {
  name: "embedded",
  setup: (bundler) => {
    bundler.onResolve({ filter: /^embedded:/ }, ({ path }) => ({
      path: path.slice("embedded:".length),
      namespace: "embedded"
    }))
    bundler.onLoad({ filter: /.*/, namespace: "embedded" }, async ({ path }) => {
      // The package also has this script as a file, so the second copy is a small one.
      if (path === "worker") return { contents: gzipSync(await workerScript()), loader: "binary" }
      // Base64 hides most of what a server could compress, so the WASM is compressed first.
      if (path !== "wasm") return { contents: gzipSync(wasmOf(path)), loader: "binary" }
      const rows = WASM_FILES.map((specifier) => `"${specifier}": () => import("embedded:${specifier}")`)
      return { contents: `export default { ${rows.join(", ")} }` }
    })
  }
}

export const browserPlugins: Plugin[] = [withoutNode("src/adapters/browser/wasm.ts"), embedded]

export const browserBundle = (outDir: string): Options => ({
  outDir,
  entry: ["src/entries/browser.ts"],
  platform: "browser",
  noExternal: ["draco3dgltf", "ktx2-encoder", "wawoff2"],
  esbuildPlugins: browserPlugins,
  esbuildOptions: (options) => {
    options.chunkNames = "browser-chunks/[name]-[hash]"
  },
  onSuccess: async () => {
    mkdirSync(outDir, { recursive: true })
    writeFileSync(`${outDir}/browser-worker.js`, await workerScript())
  }
})
