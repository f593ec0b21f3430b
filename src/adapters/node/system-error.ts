import { FileSystemError } from "../../ports/file-system.ts"

const CAUSES: Record<string, readonly [FileSystemError["reason"], string]> = {
  ENOENT: ["missing", "it does not exist"],
  ENOTDIR: ["missing", "a file lies where a folder should be"],
  EEXIST: ["failed", "a file lies where a folder should be"],
  EISDIR: ["failed", "it is a folder"],
  EACCES: ["denied", "permission is denied"],
  EPERM: ["denied", "permission is denied"],
  EROFS: ["denied", "the disk is read-only"],
  EBUSY: ["denied", "another program has it open"],
  ENOSPC: ["full", "the disk is full"],
  EDQUOT: ["full", "the disk quota is used up"]
}

export const codeOf = (cause: unknown): string => (cause as NodeJS.ErrnoException | undefined)?.code ?? ""

export const isMissing = (cause: unknown): boolean => CAUSES[codeOf(cause)]?.[0] === "missing"

/** Runs a `node:fs` call, and throws its failure as the port's error. `verb` completes "Cannot ...". */
export const onPath = <A>(verb: string, path: string, work: () => A): A => {
  try {
    return work()
  } catch (cause) {
    if (cause instanceof FileSystemError) throw cause
    const [reason, because] = CAUSES[codeOf(cause)] ?? ["failed", (cause as Error).message]
    throw new FileSystemError({ reason, path, message: `Cannot ${verb} "${path}": ${because}.` })
  }
}
