/** What one game has loaded from a pack, and who asked for it. */

import * as Phaser from "phaser"
import { createHoldings, type Held, type ReloadOptions } from "../flat/holdings.ts"
import type { FlatPack } from "../flat/pack.ts"
import type { GroupOptions } from "../groups.ts"
import { CACHES, type Sort } from "./recipes.ts"
import { refreshShown } from "./shown.ts"
import { forgetSkeletons } from "./spine.ts"

export interface Request {
  readonly sort: Sort
  readonly key: string
  readonly id: string
  readonly settings?: object
}

interface Claim {
  /** Names of groups, and `undefined` for the game's own call. */
  readonly owners: Set<string | undefined>
  held?: Held<unknown>
}

export type GameAssets = ReturnType<typeof createGameAssets>

export const createGameAssets = (pack: FlatPack, game: Phaser.Game, options: ReloadOptions) => {
  const { onReload, onError = console.error } = options
  const holdings = createHoldings(pack, {
    onError,
    onReload: (ids) => {
      forgetSkeletons(game)
      refreshShown(game)
      game.events.emit("ashfox-reload", ids)
      onReload?.(ids)
    }
  })
  /** By place and key, as the holdings are. */
  const claims = new Map<string, Claim>()
  const nameOf = ({ sort, key }: Request): string => `${sort.place} ${key}`

  const forget = (place: string, key: string): void => {
    claims.delete(`${place} ${key}`)
    holdings.forget(`${place} ${key}`)
  }
  game.textures.on(Phaser.Textures.Events.REMOVE, (key: string) => forget("textures", key))
  for (const place of CACHES)
    game.cache[place].events.on(Phaser.Cache.Events.REMOVE, (_: unknown, key: string) => forget(place, key))
  // Phaser has begun to destroy its managers by then, and frees all that they have.
  game.events.once(Phaser.Core.Events.DESTROY, holdings.stopReloading)

  const isThere = ({ sort: { place }, key }: Request): boolean =>
    place === "fonts" ? false : place === "textures" ? game.textures.exists(key) : game.cache[place].exists(key)

  return {
    pack,
    game,
    onError,
    /** Says whether it has yet to be loaded. As ever in Phaser, a key that the game has filled itself is left alone. */
    claim: (request: Request, owner: string | undefined): boolean => {
      const name = nameOf(request)
      if (isThere(request) && !holdings.has(name)) return false
      const claim = claims.get(name) ?? { owners: new Set() }
      claims.set(name, claim)
      claim.owners.add(owner)
      return !claim.held
    },
    load: async (request: Request, reading: GroupOptions): Promise<unknown> => {
      const { sort, key, id, settings } = request
      const create = () => sort.create({ pack, game, reading, onError }, key, id, settings)
      const held = await holdings.take({ key: nameOf(request), id, create })
      const { value } = held
      const claim = claims.get(nameOf(request))
      // It was unloaded meanwhile, or another scene was quicker.
      if (!claim || claim.held) held.release()
      else claim.held = held
      return value
    },
    /** Of all that `owner` has claimed, or only of `request`. */
    release: (owner: string | undefined, request?: Request): void => {
      for (const name of request ? [nameOf(request)] : [...claims.keys()]) {
        const claim = claims.get(name)
        if (!claim?.owners.delete(owner) || claim.owners.size > 0) continue
        claims.delete(name)
        claim.held?.release()
      }
    }
  }
}
