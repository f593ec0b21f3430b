import * as Effect from "effect/Effect"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import { parseGltf } from "../../../domain/gltf/parse.ts"
import { parseDocument } from "../../../domain/scene/document.ts"
import type { DocumentKind } from "../../../domain/scene/formats.ts"
import {
  type BinaryOutline,
  type DocumentOutline,
  outlineBinary,
  outlineDocument
} from "../../../domain/scene/outline.ts"
import { encodeSidecar } from "../../../domain/scene/sidecar.ts"
import type { Handler } from "./job.ts"

/** The output is the sidecar, and `sha256` the input's own. */
export const readAuthored: Handler<{ kind: DocumentKind; sha256: string }, DocumentOutline> = (
  { kind, sha256 },
  [bytes]
) =>
  Effect.sync(() =>
    attempt((report) => {
      const parsed = take(parseDocument(bytes, kind), report)
      return { value: outlineDocument(parsed), outputs: [encodeSidecar(parsed.document, sha256)] }
    })
  )

export const describeBinary: Handler<null, BinaryOutline> = (_, [bytes]) =>
  Effect.sync(() => attempt((report) => ({ value: outlineBinary(take(parseGltf(bytes), report).json), outputs: [] })))
