/** The version of the editor that exported a skeleton. Spine's runtimes read only their own `major.minor`. */

import { fieldsOf } from "../../base/json/fields.ts"
import { tryParseJson } from "../../base/json/untrusted.ts"
import { decodeUtf8 } from "../../base/text/encoding.ts"

/** The version is a text after its length. Before it stands a hash: 8 bytes since Spine 4, and until then a text too. */
export const binaryVersionOf = (bytes: Uint8Array): string | undefined =>
  [8, Math.max(1, bytes[0] ?? 0)]
    .map((at) => String.fromCharCode(...bytes.subarray(at + 1, at + (bytes[at] ?? 0))))
    .find((text) => /^\d\.\d+\b/.test(text))

/** Nothing for any other file. */
export const spineVersionOf = (
  { format, syntax }: { readonly format?: string; readonly syntax?: string },
  bytes: Uint8Array
): string | undefined => {
  if (format !== "spine-skeleton") return undefined
  if (syntax === "binary") return binaryVersionOf(bytes)
  const { spine } = fieldsOf(fieldsOf(tryParseJson(decodeUtf8(bytes) ?? "")).skeleton)
  return typeof spine === "string" ? spine : undefined
}
