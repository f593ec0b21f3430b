/** Pins a library's items in a folder's lock file, moves the pins, and drops them. A run that fails changes nothing. */

import { bytesToHex } from "@noble/hashes/utils.js"
import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { didYouMean } from "../../../domain/base/text/nearest.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import { type LibraryCatalog, memberOf } from "../../../domain/deliveries/library/catalog.ts"
import { parsePublicKey } from "../../../domain/deliveries/library/keys.ts"
import { isSamePin, type Pin, type Pins, packagesText } from "../../../domain/deliveries/library/lock/file.ts"
import { PINS_NAME } from "../../../domain/deliveries/library/lock/names.ts"
import { groupBy } from "../../../domain/deliveries/library/tools/names.ts"
import { isDigest } from "../../../domain/deliveries/pack/file-record.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Reported, type Step, stopOnErrors, valueOrFail } from "../../failure.ts"
import { isSlice } from "../../runtime/library/catalog-file.ts"
import { badItem, packageSetOf } from "../deliveries/pins/package-set.ts"
import { DOWNLOADS, openSlices, type Slices } from "../deliveries/pins/slices.ts"
import { sourcesOf } from "../deliveries/pins/sources.ts"
import { type LibraryPlace, openCatalog, placeOfLibrary } from "./open-catalog.ts"
import { readPins, savePins } from "./pins-file.ts"

export interface TakeRequest {
  /** The library's path or URL. With `update`, each pin's own by default. */
  readonly library?: string
  /** The items to pin. With `update`, by default all that are pinned, or all from `library`. */
  readonly ids?: readonly string[]
  /** Moves the pins that exist to what the library has now. */
  readonly update?: boolean
  /** The catalog must be signed by one of these. They replace those that the lock file has for the library. */
  readonly publicKeys?: readonly (string | Uint8Array)[]
}

export interface TakenItem {
  readonly id: string
  /** An `outdated` pin was left as it is, though the library has another version. */
  readonly status: "added" | "updated" | "unchanged" | "outdated" | "dropped"
  /** As the lock file has it. */
  readonly library: string
  /** The ids that it has in the pack. None for a pin that is outdated or dropped. */
  readonly assets: readonly string[]
}

export interface TakeResult extends Reported {
  readonly lockPath: string
  readonly items: readonly TakenItem[]
}

interface Run {
  readonly root: string
  readonly pins: Pins
  readonly slices: Slices
  readonly update: boolean
  /** In hex. */
  readonly givenKeys: readonly string[]
}

const usage = (message: string, hint?: string): Diagnostic => error("cli.arguments", message, { hint })

const notPinned = (id: string, pins: Pins): Diagnostic =>
  usage(`${PINS_NAME} has no item "${id}".`, didYouMean(id, [...pins.keys()]))

const artFolder = Effect.fnUntraced(function* (folder: string) {
  const fs = yield* FileSystem
  const root = yield* fs.realPath(folder)
  const [stat] = yield* fs.statMany([root])
  if (stat && stat.kind !== "folder") return yield* fail(".", error("source.file", `"${folder}" is not a folder.`))
  return root
})

const packagesIn = ({ packages, assets }: LibraryCatalog, base: string, { fetch }: Slices) =>
  packageSetOf({
    read: fetch,
    packageNamed: (name) => {
      const record = memberOf(packages, name)
      return isDigest(record) && isSlice(record.index) ? { ...record, name, base } : undefined
    },
    providersOf: (id) => [memberOf(assets, id)?.package ?? []].flat(),
    lacks: (what) => badItem(`The library has no ${what}.`)
  })

/** The keys that the catalog must fit, and the serial below which it has been rolled back. */
const trustFor = ({ pins, givenKeys }: Run, place: string, ids: readonly string[]) => {
  const earlier = [...pins].flatMap(([id, pin]) => (pin.library === place || ids.includes(id) ? pin : []))
  const keys = [...new Set(givenKeys.length > 0 ? givenKeys : earlier.flatMap((pin) => pin.publicKeys ?? []))].sort()
  const vouched = earlier.filter(({ publicKeys }) => publicKeys?.some((key) => keys.includes(key)))
  return { keys, leastSerial: vouched.reduce((most, { serial }) => Math.max(most, serial), 0) }
}

const takeFrom = Effect.fnUntraced(function* (run: Run, library: LibraryPlace, ids: readonly string[]) {
  const { root, pins, slices, update } = run
  const { place } = library
  const { keys, leastSerial } = trustFor(run, place, ids)
  const { catalog, base } = yield* openCatalog(root, library, keys)
  if (catalog.serial < leastSerial) {
    const message = `${place} has been rolled back: its serial number is ${catalog.serial}, older than the ${leastSerial} in ${PINS_NAME}.`
    return yield* fail(root, error("output.signature", message))
  }
  const absent = (id: string): Diagnostic =>
    pins.has(id)
      ? error("pin.missing", `"${id}" is no longer in ${place}.`, {
          hint: `Drop it with "ashfox library take --drop ${id}".`
        })
      : usage(`The library has no item "${id}".`, didYouMean(id, Object.keys(catalog.assets)))
  yield* stopOnErrors(root, ids.filter((id) => !memberOf(catalog.assets, id)).map(absent))

  const trust = keys.length > 0 && { publicKeys: keys }
  // New keys hold for all of the library's pins, or a later run would still accept the old ones.
  const changes = new Map([...pins].flatMap(([id, pin]) => (pin.library === place ? [[id, { ...pin, ...trust }]] : [])))
  const takeOne = Effect.fnUntraced(function* (id: string) {
    const set = packagesIn(catalog, base, slices)
    const sources = yield* sourcesOf(set, id)
    const packages = Object.fromEntries(set.opened().map((one) => [one.name, one]))
    const before = pins.get(id)
    const isSame = before !== undefined && packagesText(before) === packagesText({ packages })
    if (before && !isSame && !update) return { id, status: "outdated", library: place, assets: [] } as const
    const stays = isSame && before.library === place && (before.base ?? place) === base
    // All of it is checked now, and the next build then needs no library.
    for (const file of sources.flatMap(({ files }) => files))
      yield* (stays ? slices.read : slices.fetch)(file.from, file)
    const serial = stays ? before.serial : catalog.serial
    changes.set(id, { library: place, ...(base !== place && { base }), ...trust, serial, packages })
    const status = stays ? "unchanged" : before ? "updated" : "added"
    return { id, status, library: place, assets: sources.map(({ path }) => path) } as const
  })
  const faults: Diagnostic[] = []
  const orReport = (id: string) =>
    Effect.catch(takeOne(id), ({ code, message, hint }) => {
      // The other hints are a build's.
      faults.push(error(code, `"${id}" cannot be taken. ${message}`, { hint: code === "pin.item" ? hint : undefined }))
      return Effect.succeed([])
    })
  const items: TakenItem[] = (yield* Effect.forEach(ids, orReport, DOWNLOADS)).flat()
  yield* stopOnErrors(root, faults)
  return { items, changes }
})

/** Each library to open, with the ids to take from it. */
const planTaking = Effect.fnUntraced(function* (
  { root, pins, update }: Run,
  { library, ids: named = [] }: TakeRequest
) {
  const ids = [...new Set(named)]
  if (!update && (library === undefined || ids.length === 0)) {
    return yield* fail(root, usage("Name a library, and the ids to take from it.", '"ashfox library list" shows them.'))
  }
  const placeOf = (id: string): string => pins.get(id)?.library ?? ""
  if (library === undefined) {
    if (pins.size === 0) {
      return yield* fail(root, usage(`Nothing is pinned in "${root}".`, `Name the folder of ${PINS_NAME} with --into.`))
    }
    yield* stopOnErrors(
      root,
      ids.filter((id) => !pins.has(id)).map((id) => notPinned(id, pins))
    )
    const groups = groupBy(ids.length > 0 ? ids : pins.keys(), placeOf)
    return groups.map((group): [LibraryPlace, string[]] => [{ place: placeOf(group[0]) }, group])
  }
  const from = yield* placeOfLibrary(root, library)
  const wanted = ids.length > 0 ? ids : [...pins.keys()].filter((id) => placeOf(id) === from.place)
  if (wanted.length === 0) {
    return yield* fail(root, usage(`Nothing is pinned from ${from.place}.`, "To move pins there, name their ids too."))
  }
  const elsewhere = wanted.filter((id) => !update && pins.has(id) && placeOf(id) !== from.place)
  const hint = "Add --update to take it from this library instead."
  yield* stopOnErrors(
    root,
    elsewhere.map((id) => usage(`"${id}" is already taken from ${placeOf(id)}.`, hint))
  )
  return [[from, wanted] as [LibraryPlace, string[]]]
})

/**
 * Pins a library's items in the lock file of `folder`, so that its builds ship them. `folder` is that of a folder build
 * or a workspace, and is made if need be. A run that fails changes nothing.
 *
 * @example
 * ```ts
 * import { nodeLayer, takeFromLibrary } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const take = takeFromLibrary("art", { library: "public/library", ids: ["heron"] })
 * const { items } = await Effect.runPromise(Effect.provide(take, nodeLayer()))
 * console.log(items[0].assets) // => ["library/heron.glb"]
 * ```
 */
export const takeFromLibrary: (folder: string, request: TakeRequest) => Step<TakeResult> = Effect.fnUntraced(
  function* (folder, request) {
    const root = yield* artFolder(folder)
    const keys = yield* Effect.forEach(request.publicKeys ?? [], (key) => valueOrFail(root, parsePublicKey(key)))
    const [pins, slices] = [yield* readPins(root), yield* openSlices(root, "write")]
    const run = { root, pins, slices, update: request.update === true, givenKeys: keys.map((key) => bytesToHex(key)) }
    const plan = yield* planTaking(run, request)
    const taken = yield* Effect.forEach(plan, ([library, ids]) => takeFrom(run, library, ids))
    const isNew = ([id, pin]: readonly [string, Pin]): boolean => !isSamePin(pins.get(id), pin)
    yield* savePins(root, new Map(taken.flatMap(({ changes }) => [...changes].filter(isNew))))
    return {
      root,
      warnings: plan.flatMap(([{ warnings = [] }]) => warnings),
      lockPath: joinPath(root, PINS_NAME),
      items: sortBy(
        taken.flatMap(({ items }) => items),
        ({ id }) => id
      )
    }
  }
)

/**
 * Removes pins that `takeFromLibrary` made from the lock file of `folder`. It needs no library.
 *
 * @example
 * ```ts
 * import { dropTaken, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { items } = await Effect.runPromise(Effect.provide(dropTaken("art", ["heron"]), nodeLayer()))
 * console.log(items[0].status) // => "dropped"
 * ```
 */
export const dropTaken: (folder: string, ids: readonly string[]) => Step<TakeResult> = Effect.fnUntraced(
  function* (folder, named) {
    const root = yield* (yield* FileSystem).realPath(folder)
    const [pins, ids] = [yield* readPins(root), [...new Set(named)].sort()]
    yield* stopOnErrors(
      root,
      ids.filter((id) => !pins.has(id)).map((id) => notPinned(id, pins))
    )
    yield* savePins(root, new Map(ids.map((id) => [id, undefined])))
    const items = ids.map(
      (id): TakenItem => ({ id, status: "dropped", library: (pins.get(id) as Pin).library, assets: [] })
    )
    return { root, warnings: [], lockPath: joinPath(root, PINS_NAME), items }
  }
)
