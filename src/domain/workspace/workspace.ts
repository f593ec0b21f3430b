/** A workspace as the build sees it: checked, with every default filled in. */
import type { Span } from "../diagnostic/diagnostic.ts"
import type { PackSettings } from "../pack/settings.ts"

export const EXPORT_FORMATS = ["glb", "png", "wav"] as const

export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export interface Export {
  readonly name: string
  /** The source, relative to the root. */
  readonly file: string
  readonly format: ExportFormat | undefined
  readonly directory: string
  /** Where the source is named. */
  readonly span: Span
}

export interface ExportBinding {
  readonly id: string
  readonly source: string
  readonly path: string | undefined
  readonly span: Span
}

export interface GlobBinding {
  readonly glob: string
  readonly exclude: readonly string[]
  readonly include: readonly string[]
  readonly path: string | undefined
  readonly span: Span
}

export interface GamePack {
  readonly name: string
  readonly directory: string
  readonly settings: PackSettings
  readonly assets: readonly (ExportBinding | GlobBinding)[]
}

export interface Workspace {
  /** The settings as written, less comments and layout: what the source hash covers. */
  readonly written: unknown
  readonly include: readonly string[]
  readonly ignore: readonly string[]
  readonly buildDirectory: string
  readonly exports: readonly Export[]
  readonly packs: readonly GamePack[]
}

export const outputDirectories = ({ buildDirectory, exports, packs }: Workspace): string[] => [
  buildDirectory,
  ...[...exports, ...packs].map(({ directory }) => directory)
]
