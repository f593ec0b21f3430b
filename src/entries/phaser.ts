/** `ashfox/phaser`: a pack's assets through the loader of Phaser 3 and 4. */
import type { ReloadOptions } from "../adapters/engines/flat/holdings.ts"
import { bindPhaser } from "../adapters/engines/phaser/bind.ts"
import type { AnyAssets, AssetId, GroupName, Pack } from "../apps/runtime/types.ts"

export { AssetError } from "../ports/asset-error.ts"

declare global {
  namespace Phaser.Loader {
    interface LoaderPlugin {
      /** Queues assets of the pack, of any kind, each with its id as its key. */
      asset(ids: AssetId | readonly AssetId[]): this
      /** Queues all assets of these groups. */
      group(names: GroupName | readonly GroupName[]): this
      /** Undoes `asset` at once. What a group or a map still has stays. */
      unloadAsset(ids: AssetId | readonly AssetId[]): this
      /** Undoes `group` at once. What another group, `asset` or a map still has stays. */
      unloadGroup(names: GroupName | readonly GroupName[]): this
    }
  }
}

/**
 * Gives an entry for `plugins.scene` in a game's configuration. Every scene's loader then has `asset` and `group`, and
 * takes the pack's ids in place of URLs.
 *
 * @example
 * ```ts
 * import { bindPack } from "ashfox/phaser"
 * import { openPack } from "ashfox/runtime"
 * import * as Phaser from "phaser"
 *
 * class Town extends Phaser.Scene {
 *   preload() {
 *     this.load.asset("coin.png")
 *   }
 *   create() {
 *     this.add.image(40, 40, "coin.png")
 *   }
 * }
 *
 * const pack = await openPack("/game-assets")
 * const game = new Phaser.Game({ scene: Town, plugins: { scene: [bindPack(pack)] } })
 * ```
 */
export const bindPack = <Declared>(pack: Pack<Declared>, options?: ReloadOptions): { key: string; plugin: unknown } =>
  bindPhaser(pack as unknown as Pack<AnyAssets>, options)
