/// <reference path="./embedded.d.ts" />
/**
 * Takes the place of `codecs/load-wasm.ts` in `ashfox/browser`. The WASM is inside JavaScript chunks, because esbuild
 * and Vite's development server do not carry along a file that a package names by `new URL(…, import.meta.url)`.
 */
import { gunzip } from "./gunzip.ts"

const compile = async (specifier: string): Promise<WebAssembly.Module> => {
  try {
    const { default: files } = await import("embedded:wasm")
    const { default: gzip } = await files[specifier]()
    return await WebAssembly.compile(await gunzip(gzip))
  } catch (cause) {
    compiled.delete(specifier)
    throw new Error(`Cannot load ${specifier}: ${(cause as Error).message}`)
  }
}

const compiled = new Map<string, Promise<WebAssembly.Module>>()

export const loadWasm = (specifier: string): Promise<WebAssembly.Module> => {
  const module = compiled.get(specifier) ?? compile(specifier)
  compiled.set(specifier, module)
  return module
}
