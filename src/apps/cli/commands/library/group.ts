import type { Listed } from "../../commands.ts"

export const commands: ReadonlyMap<string, Listed> = new Map()
