import type { Command } from "./command.ts"

interface Listed {
  readonly summary: string
  /** Only the command that runs is loaded. */
  readonly load: () => Promise<{ readonly command: Command }>
}

export const COMMANDS: ReadonlyMap<string, Listed> = new Map(
  Object.entries<Listed>({
    build: { summary: "Build a folder or a workspace into verified packs", load: () => import("./commands/build.ts") },
    check: { summary: "Read and check the sources, and write nothing", load: () => import("./commands/check.ts") },
    verify: { summary: "Check a finished bundle, pack or ZIP", load: () => import("./commands/verify.ts") },
    clean: { summary: "Remove old bundles and files, or the cache", load: () => import("./commands/clean.ts") },
    doctor: {
      summary: "Try the codecs, FFmpeg and the cache on this machine",
      load: () => import("./commands/doctor.ts")
    },
    capabilities: { summary: "List the commands and formats", load: () => import("./commands/capabilities.ts") }
  })
)
