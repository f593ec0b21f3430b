/** `ashfox/vite`: a game pack in Vite's development server and in its builds. */
export { type AshfoxOptions, ashfox, ashfox as default } from "../apps/dev/vite/plugin.ts"
