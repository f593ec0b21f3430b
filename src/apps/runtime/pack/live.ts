/** Follows a development server's builds. Loaded only when a manifest comes from one. */

import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import { areDiagnostics } from "../../../domain/base/diagnostic/received.ts"
import { renderDiagnostic } from "../../../domain/base/diagnostic/render.ts"
import { encodeUtf8 } from "../../../domain/base/text/encoding.ts"
import { quietly } from "../../../domain/base/thrown.ts"
import type { EventStream } from "../../../ports/http.ts"
import type { Host } from "../host.ts"
import type { Answer } from "../store/transport.ts"

export interface Follower extends Omit<EventStream, "event"> {
  /** The manifest's URL. */
  readonly base: string
  /** Gets the new manifest where the event holds it. */
  readonly onBuild: (manifest?: Answer) => Promise<unknown>
  readonly onDiagnostics: (diagnostics: readonly Diagnostic[]) => void
}

interface BuildEvent {
  readonly ok: boolean
  readonly diagnostics: readonly Diagnostic[]
  readonly manifest: unknown
  /** True where a build has failed, and the server has a pack all the same, with any edits of its good assets. */
  readonly served: unknown
}

const parseBuild = (data: string): BuildEvent | undefined => {
  const { ok, diagnostics = [], manifest, served } = quietly(() => JSON.parse(data)) ?? {}
  return typeof ok === "boolean" && areDiagnostics(diagnostics) ? { ok, diagnostics, manifest, served } : undefined
}

export const follow = (host: Host, { url, base, keepAlive, until, onBuild, onDiagnostics }: Follower): void => {
  // The server repeats its diagnostics on every connection, so the last ones are kept to show each only once.
  let shown = "[]"
  if (until.aborted) return
  host.listen({ url, event: "build", keepAlive, until }, (data) => {
    const build = parseBuild(data)
    if (!build) return
    const { ok, diagnostics, manifest, served } = build
    const pushed =
      typeof manifest === "string" ? { url: base, bytes: encodeUtf8(manifest), header: () => url } : undefined
    if (ok || served === true) onBuild(pushed).catch((cause) => until.aborted || console.error(cause))
    if (JSON.stringify(diagnostics) === shown) return
    shown = JSON.stringify(diagnostics)
    if (!ok) {
      const lines = diagnostics.map((diagnostic) => renderDiagnostic(diagnostic))
      console.error(["Ashfox: the build failed, so each broken asset stays as it last was.", ...lines].join("\n"))
    }
    onDiagnostics(diagnostics)
  })
}
