/** Adds to a pack's items those that the last build could not make. */

import { cached } from "../../../domain/base/collections.ts"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import { renderDiagnostic } from "../../../domain/base/diagnostic/render.ts"
import { nameOf } from "../../../domain/base/path/path.ts"
import { ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import { fold } from "../../runtime/library/search.ts"
import type { Collection, Entry, Query } from "../collection.ts"
import type { BuildNews, Builds } from "../page/builds.ts"
import type { MarkedEntry } from "../page/fault.ts"

/** The type of an item that has never been built. */
const ERROR_TYPE = "error"

const MOST_ERRORS = 10

interface Fault {
  /** For the tile. */
  readonly summary: string
  readonly text: string
}

const faultsIn = ({ diagnostics, broken = [] }: BuildNews): Map<string, Fault> => {
  const byFile = new Map<string | undefined, Diagnostic[]>()
  for (const one of diagnostics) if (one.severity === "error") cached(byFile, one.file, () => []).push(one)
  const ids = new Set(broken.map(({ id }) => id))
  return new Map(
    broken.flatMap(({ id, files }) => {
      const errors = files.flatMap((file) => byFile.get(file) ?? []).slice(0, MOST_ERRORS)
      if (errors.length === 0 || ids.has(ownerOfSidecar(id) ?? "")) return []
      const [{ file = id, message }] = errors
      const summary = file === id ? message : `${nameOf(file)}: ${message}`
      return [[id, { summary, text: errors.map((one) => renderDiagnostic(one)).join("\n\n") }]]
    })
  )
}

const matches = (id: string, { type = ERROR_TYPE, text = "" }: Query): boolean =>
  type === ERROR_TYPE && (fold(text).match(/\S+/g) ?? []).every((word) => fold(id).includes(word))

/** An item that has a last good version keeps its place and still opens. The others come first. */
export const withBroken = (pack: Collection, builds: Builds): Collection => {
  const listeners: ((ids: readonly string[]) => void)[] = []
  let faults = new Map<string, Fault>()
  builds.follow((build) => {
    const next = faultsIn(build)
    const changed = [...new Set([...faults.keys(), ...next.keys()])].filter(
      (id) => faults.get(id)?.text !== next.get(id)?.text
    )
    faults = next
    if (changed.length > 0) for (const listener of listeners) listener(changed)
  })

  const unbuilt = (): string[] => {
    const built = new Set(faults.size > 0 ? pack.list().map(({ id }) => id) : [])
    return [...faults.keys()].filter((id) => !built.has(id))
  }
  const isUnbuilt = (id: string): boolean => faults.has(id) && unbuilt().includes(id)
  const marked = (entry: Entry): MarkedEntry =>
    faults.has(entry.id) ? { ...entry, fault: faults.get(entry.id)?.summary } : entry
  const errorEntry = (id: string): Entry => marked({ id, name: nameOf(id), type: ERROR_TYPE })
  return {
    ...pack,
    list: (query = {}) => [
      ...unbuilt()
        .filter((id) => matches(id, query))
        .map(errorEntry),
      ...pack.list(query).map(marked)
    ],
    entry: (id) => (isUnbuilt(id) ? errorEntry(id) : marked(pack.entry(id))),
    exhibit: async (selection) => {
      if (isUnbuilt(selection.id)) throw new Error(faults.get(selection.id)?.text)
      return pack.exhibit(selection)
    },
    onChange: (listener) => {
      listeners.push(listener)
      pack.onChange?.(listener)
    }
  }
}
