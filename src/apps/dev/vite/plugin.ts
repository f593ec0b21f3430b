import type { Plugin } from "vite"
import { VIRTUAL_MODULE } from "../../../domain/deliveries/pack/declarations.ts"
import { MANIFEST_NAME } from "../../../domain/deliveries/pack/manifest.ts"
import type { FolderOptions } from "../../pipeline/toolkit/settings.ts"
import { buildForVite } from "./emit.ts"
import { PLUGIN_NAME } from "./messages.ts"
import { folderOf } from "./options.ts"
import { OVERLAY_CODE, OVERLAY_MODULE } from "./overlay.ts"
import { serveInVite } from "./serve.ts"

/** Paths start from Vite's root. The options that it does not list here are those of a folder build. */
export interface AshfoxOptions extends FolderOptions {
  /** A plain folder of sources, or a workspace. The settings of a pack hold only for a folder. */
  readonly source: string
  /** The pack's folder in the site, below Vite's own `base`. `game-assets` by default. */
  readonly base?: string
  /** Which of a workspace's packs. By default its first. */
  readonly pack?: string
  /** A file to write declarations of the pack's ids to, such as `src/assets.d.ts`. */
  readonly types?: string
}

/**
 * The Vite plugin. It serves a game pack with live reload, and emits it in `vite build`. The page imports `manifestUrl`
 * from `virtual:ashfox`, and gives that to `openPack`.
 *
 * @example
 * ```ts
 * import ashfox from "ashfox/vite"
 *
 * export default { plugins: [ashfox({ source: "art", types: "src/assets.d.ts" })] }
 * ```
 */
export const ashfox = (options: AshfoxOptions): Plugin => {
  if (typeof options?.source !== "string") throw new Error('Ashfox needs a source, as in ashfox({ source: "art" }).')
  const folder = folderOf(options)
  const ownModule = `${VIRTUAL_MODULE}/${folder}`
  // By environment, since one plugin object may be in several servers or builds, as during a restart.
  const closers = new WeakMap<object, () => Promise<void>>()
  const manifestReferences = new WeakMap<object, string>()

  return {
    name: PLUGIN_NAME,

    async configureServer(server) {
      const { settle, close } = await serveInVite(server, options)
      closers.set(server.environments.client, close)
      return settle
    },

    closeBundle() {
      return closers.get(this.environment)?.()
    },

    buildStart: {
      // Two plugins on one workspace would meet at its lock.
      sequential: true,
      async handler() {
        const { config } = this.environment
        if (config.command !== "build" || config.consumer !== "client") return
        const { files, warnings, notes } = await buildForVite(options, config, (path) => this.addWatchFile(path))
        if (warnings) this.warn(warnings)
        for (const note of notes) config.logger.info(`[${PLUGIN_NAME}] ${note}`)
        const [manifest] = files.map(({ path, bytes }) =>
          this.emitFile({ type: "asset", fileName: `${folder}/${path}`, source: bytes })
        )
        manifestReferences.set(this.environment, manifest)
      }
    },

    resolveId(id) {
      if (id === VIRTUAL_MODULE || id === ownModule) return `\0${ownModule}`
      return id === OVERLAY_MODULE ? id : undefined
    },

    load(id) {
      if (id === OVERLAY_MODULE) return OVERLAY_CODE
      if (id !== `\0${ownModule}`) return undefined
      const { command, consumer, base, server } = this.environment.config
      const inPage = command === "serve" && consumer === "client"
      const reference = manifestReferences.get(this.environment)
      // In a build the URL is taken from the chunk's own, which holds for an absolute base and a relative one alike.
      const url = reference
        ? `import.meta.ROLLUP_FILE_URL_${reference}`
        : JSON.stringify(`${(inPage && server.origin) || ""}${base}${folder}/${MANIFEST_NAME}`)
      return `${inPage ? `import "${OVERLAY_MODULE}"\n` : ""}export const manifestUrl = ${url}\nexport default manifestUrl\n`
    },

    transformIndexHtml: (_, { server }) =>
      server && [{ tag: "script", attrs: { type: "module", src: server.config.base + OVERLAY_MODULE.slice(1) } }]
  }
}
