/** Takes the place of `wasmFromDisk` in a worker. It asks the page, so each codec is fetched and compiled once. */
import type { WasmRequest } from "./worker-messages.ts"

/** The tag of a message from a worker in Effect's protocol. */
const DATA = 1

export const loadWasm = (specifier: string): Promise<WebAssembly.Module> =>
  new Promise((resolve, reject) => {
    const { port1, port2: replyTo } = new MessageChannel()
    port1.onmessage = port1.onmessageerror = ({ data }) => {
      port1.close()
      if (data instanceof WebAssembly.Module) resolve(data)
      else reject(new Error(data ?? `The page cannot pass ${specifier} to its worker.`))
    }
    const request: WasmRequest = { specifier, replyTo }
    self.postMessage([DATA, request], { transfer: [replyTo] })
  })
