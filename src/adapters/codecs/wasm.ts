/**
 * Compiles a package's `.wasm` file on a host that has a disk. In a browser it gives nothing, and the codec fetches
 * the file itself from where the bundler put it. Node's modules are asked for at run time, so bundlers see none.
 */
export const wasmFromDisk = async (specifier: string): Promise<WebAssembly.Module | undefined> => {
  const host = globalThis.process
  if (!host?.getBuiltinModule) return undefined
  const path = host
    .getBuiltinModule("node:module")
    .createRequire(import.meta.url)
    .resolve(specifier)
  return WebAssembly.compile(host.getBuiltinModule("node:fs").readFileSync(path))
}

const compiled = new Map<string, WebAssembly.Module | undefined>()

type Init = (module: WebAssembly.Module | undefined, options: object) => Promise<unknown>

/** Gives a jSquash codec a new instance, which it needs after a failure. Left alone, it prints to the console. */
export const startCodec = async (init: unknown, wasm: string): Promise<void> => {
  if (!compiled.has(wasm)) compiled.set(wasm, await wasmFromDisk(wasm))
  await (init as Init)(compiled.get(wasm), {
    print: () => {},
    printErr: () => {},
    quit: (_: number, cause: unknown) => {
      throw cause
    }
  })
}
