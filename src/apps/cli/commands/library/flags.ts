/** What several of the library's commands take. */
import * as Effect from "effect/Effect"
import { error } from "../../../../domain/diagnostic/diagnostic.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { fail } from "../../../failure.ts"
import { readStored } from "../../../files/folders.ts"
import { usageError } from "../../arguments.ts"
import type { FlagValues } from "../../command.ts"

const DEFAULT_STAGE = "library-stage"
const KEY_VARIABLE = "ASHFOX_SIGN_KEY"

export const IDS_FLAG = {
  ids: { type: "text", value: "file or folder", help: "Where ids.json lives; by default, the current folder" }
} as const

export const FROM_FLAGS = {
  from: { type: "list", value: "folder", help: "A folder of exports. May repeat." },
  ...IDS_FLAG
} as const

export const STAGE_FLAG = {
  stage: { type: "text", value: "folder", help: `The staging folder; by default, ${DEFAULT_STAGE}` }
} as const

export const PUBLISH_FLAGS = {
  out: { type: "text", value: "folder", short: "o", help: "Where the library goes" },
  "sign-key": {
    type: "text",
    value: "file",
    help: `The private key to sign with; by default, the key in ${KEY_VARIABLE}`
  },
  expires: {
    type: "text",
    value: "date",
    help: "When clients with keys stop accepting the catalog, such as 2031-01-01"
  }
} as const

export const stageOf = ({ stage = DEFAULT_STAGE }: FlagValues<typeof STAGE_FLAG>): string => stage

export const exportFolders = (args: readonly string[], { from = [] }: FlagValues<typeof FROM_FLAGS>) =>
  args.length + from.length > 0
    ? Effect.succeed([...args, ...from])
    : fail(".", usageError("No folder of exports is named.", "Add --from <folder>."))

const keyIn = Effect.fnUntraced(function* (file: string) {
  const bytes = yield* readStored(yield* (yield* FileSystem).realPath(file))
  if (bytes) return bytes
  // The value is not quoted, since it may be the key itself.
  const hint = `Make a key with "ashfox library keygen". To give the key's own text, set ${KEY_VARIABLE}.`
  return yield* fail(".", error("cli.arguments", "--sign-key names no file.", { hint }))
})

export const publishing = Effect.fnUntraced(function* (flags: FlagValues<typeof PUBLISH_FLAGS & typeof IDS_FLAG>) {
  const { out, ids, expires, "sign-key": file } = flags
  if (out === undefined) return yield* fail(".", usageError("No output folder is named.", "Add --out <folder>."))
  const signKey = file === undefined ? process.env[KEY_VARIABLE] || undefined : yield* keyIn(file)
  return { out, options: { ids, expires, signKey } }
})
