/** Changes to a file that leave everything else in it as it was. */
import { failure, type Outcome, outcome } from "../../base/diagnostic/diagnostic.ts"
import { type NodePath, nodeAt, type Plain, toNode, type YamlFile, type YamlNode } from "./node.ts"

/** `next` with the comments, layout, key order and number classes of what it replaces. */
const dressedLike = (old: YamlNode | undefined, next: YamlNode): YamlNode => {
  if (!old) return next
  if (old.kind === "list" && next.kind === "list") {
    return { ...old, items: next.items.map((item, at) => dressedLike(old.items[at], item)) }
  }
  if (old.kind === "map" && next.kind === "map") {
    const fresh = new Map(next.entries.map((entry) => [entry.key.value, entry]))
    const kept = old.entries.flatMap(({ key, value }) => {
      const entry = fresh.get(key.value)
      fresh.delete(key.value)
      return entry ? [{ key, value: dressedLike(value, entry.value) }] : []
    })
    return { ...old, entries: [...kept, ...fresh.values()] }
  }
  // JavaScript cannot tell 2.0 from 2, so a float stays one.
  if (old.kind === "float" && next.kind === "integer" && Number.isSafeInteger(Number(next.value))) {
    return { ...old, value: Number(next.value) }
  }
  if (old.kind === next.kind) return { ...old, ...next } as YamlNode
  const { commentBefore, comment, blankLineBefore } = old
  return { ...next, commentBefore, comment, blankLineBefore }
}

/** Nothing if the path leads through a scalar or past the end of a list. */
const replaced = (node: YamlNode | undefined, path: NodePath, next: YamlNode | undefined): YamlNode | undefined => {
  const [step, ...rest] = path
  const holder = node && node.kind !== "null" ? node : dressedLike(node, toNode(typeof step === "number" ? [] : {}))
  const old = nodeAt(holder, [step])
  const inner = rest.length > 0 ? replaced(old, rest, next) : next
  if (rest.length > 0 && !inner) return undefined
  const isIndex = typeof step === "number" && Number.isInteger(step) && step >= 0
  if (holder.kind === "list" && isIndex && step <= holder.items.length) {
    const items = [...holder.items.slice(0, step), ...(inner ? [inner] : []), ...holder.items.slice(step + 1)]
    return { ...holder, items, flow: holder.items.length > 0 ? holder.flow : inner?.kind !== "map" && holder.flow }
  }
  if (holder.kind !== "map") return undefined
  const key = String(step)
  const entries = holder.entries.flatMap((entry) =>
    entry.key.value !== key ? [entry] : inner ? [{ key: entry.key, value: inner }] : []
  )
  if (!old && inner) entries.push({ key: { kind: "string", value: key }, value: inner })
  return { ...holder, entries }
}

/**
 * Gives a YAML file with one value changed, and all else as it was. It makes the maps and lists on the way. The index
 * just past a list's end appends.
 *
 * @example
 * ```ts
 * import { parseYaml, printYaml, setNode } from "ashfox"
 *
 * const file = parseYaml(new TextEncoder().encode("speed: 1.0 # metres a second\n")).value!
 * const edited = setNode(file, ["speed"], 2).value!
 * console.log(new TextDecoder().decode(printYaml(edited))) // => "speed: 2.0 # metres a second\n"
 * ```
 */
export const setNode = (file: YamlFile, path: NodePath, value: Plain): Outcome<YamlFile> => {
  const next = dressedLike(nodeAt(file.root, path), toNode(value))
  const root = path.length === 0 ? next : replaced(file.root, path, next)
  if (root) return outcome({ ...file, root })
  return failure("yaml.path", `"${path.join(".")}" leads through a plain value, or past the end of a list.`)
}

/** Gives a YAML file without the value at `path`, and with all else as it was. A path that leads to nothing is fine. */
export const removeNode = (file: YamlFile, path: NodePath): YamlFile =>
  path.length > 0 && nodeAt(file.root, path)
    ? { ...file, root: replaced(file.root, path, undefined) ?? file.root }
    : file
