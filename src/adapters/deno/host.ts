/** The part of Deno's own API that the adapters use. Its full types would clash with Node's and the DOM's. */

interface Permission {
  readonly name: "read" | "write" | "env" | "run" | "sys" | "net" | "ffi"
  readonly variable?: string
}

export interface DenoFile {
  /** Absent in older releases. */
  tryLockSync?(exclusive: boolean): boolean
  close(): void
}

declare const Deno: {
  readonly env: { get(name: string): string | undefined }
  readonly permissions: { querySync(permission: Permission): { readonly state: "granted" | "prompt" | "denied" } }
  openSync(path: string, options: { read?: boolean; write?: boolean; createNew?: boolean }): DenoFile
}

export const openFile: typeof Deno.openSync = (path, options) => Deno.openSync(path, options)

/** Never prompts. */
export const isGranted = (permission: Permission): boolean => Deno.permissions.querySync(permission).state === "granted"

/** A setting that may not be read counts as not set. */
export const setting = (variable: string): string | undefined =>
  (isGranted({ name: "env", variable }) && Deno.env.get(variable)) || undefined

/** Deno's own refusal, whose message names the flag that it lacks. */
export const namesFlag = (message: string): boolean => /--allow-(read|write|env|run|sys|all)\b/.test(message)
