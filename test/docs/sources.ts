/** The product's source text, for checking that what a page names exists. */
import { join } from "node:path"
import { PROJECT, readTree } from "../support/cli.ts"

/** By path below `src`. */
export const SOURCES: ReadonlyMap<string, string> = new Map(
  Object.entries(readTree(join(PROJECT, "src")))
    .filter(([path]) => !path.endsWith(".md"))
    .map(([path, bytes]) => [path, String(bytes)])
)
