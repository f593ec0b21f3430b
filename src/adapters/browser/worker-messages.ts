import type { TaskResult } from "../../ports/executor.ts"

/** The page answers with the compiled module, or with why it has none. */
export interface WasmRequest {
  readonly specifier: string
  readonly replyTo: MessagePort
}

export type WorkerMessage = WasmRequest | { readonly result: TaskResult | undefined }
