import type { Flags } from "./command.ts"

/** Their values are `AssetRoots`. */
export const ROOT_FLAGS = {
  assets: { type: "text", value: "folder", help: "What @assets stands for (the workspace's, or else ./assets)" },
  shared: { type: "text", value: "folder", help: "What @shared stands for (the workspace's)" }
} as const satisfies Flags
