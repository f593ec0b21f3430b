import { version } from "../../package.json"

declare const ASHFOX_BUILD: string | undefined

export const VERSION: string = version

/** A hash of Ashfox's own code, set by the bundler. Job keys cover it, so other code never answers for ours. */
export const BUILD: string = typeof ASHFOX_BUILD === "string" ? ASHFOX_BUILD : "unbundled"
