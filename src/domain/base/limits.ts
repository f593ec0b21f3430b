/** Limits on a project as a whole. Each format's own stand beside its reader; docs/reference/limits.md gives those that users may meet. */
const MIB = 1024 * 1024

export const MAX_WORKSPACE_BYTES = 4 * MIB
/** A source is read whole, and Node reads no more than 2 GiB at once. */
export const MAX_SOURCE_BYTES = 1024 * MIB
export const MAX_SCANNED_ENTRIES = 1_000_000
/** Its manifest is one JSON text, and engines cap the length of a string. */
export const MAX_PACK_FILES = 250_000
export const MAX_STORED_JSON_BYTES = 256 * MIB

export const MAX_YAML_BYTES = 32 * MIB
/** Of a Blockbench project. */
export const MAX_PROJECT_BYTES = 128 * MIB
/** With the files that are built into it. */
export const MAX_SVG_SOURCE_BYTES = 256 * MIB
export const MAX_TEXT_SOURCE_BYTES = 4 * MIB
/** For one `.ashfox` entry with all that it imports. */
export const MAX_PROGRAM_FILES = 1024
export const MAX_PROGRAM_BYTES = 16 * MIB
export const MAX_IMPORT_DEPTH = 64
