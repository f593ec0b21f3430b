/** Maps, sheets, Spine's files and bitmap fonts. Each ships as it is, but for the names of the files that it needs. */

import { LINKED_EXTENSIONS, type LinkedFamily } from "../../../domain/formats/linked/families.ts"
import { defineFormat } from "../engine/plugin.ts"

const load = () => import("../media/linked.ts")

const linkedFormat = (family: LinkedFamily) =>
  defineFormat({
    name: family,
    extensions: LINKED_EXTENSIONS[family],
    kinds: ["file"],
    detect: async ({ path, bytes }) => (await load()).isInFamily(family, path, bytes),
    references: async (source, tools) => (await load()).listReferences(family, source, tools),
    plan: async (source, { graph }, tools) => (await load()).checkReferences(source, graph, tools),
    read: async (source, _, tools) => (await load()).importLinked(family, source, tools),
    link: async (file, urls, tools) => (await load()).writeUrls(family, file, urls, tools)
  })

export const LINKED_FORMATS = (Object.keys(LINKED_EXTENSIONS) as LinkedFamily[]).map(linkedFormat)
