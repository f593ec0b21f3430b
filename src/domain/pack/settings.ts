/** What a game pack can be told, in a workspace or by flags. */
export interface PackSettings {
  /** Also write the pack as one ZIP. */
  readonly archive: boolean
  /** What WAV sources become. Sounds that are already compressed pass through either way. */
  readonly audio: "wav" | "ogg"
  readonly oggEncoder: "builtin" | "ffmpeg"
  readonly unitsPerMeter: number
  readonly pixelsPerUnit: number
  readonly spriteFilter: "nearest" | "linear"
}

export const DEFAULT_PACK_SETTINGS: PackSettings = {
  archive: false,
  audio: "wav",
  oggEncoder: "builtin",
  unitsPerMeter: 1,
  pixelsPerUnit: 16,
  spriteFilter: "nearest"
}

/** The settings among `given`, with defaults for the rest. */
export const packSettings = (given: Partial<PackSettings>): PackSettings =>
  Object.fromEntries(
    Object.entries(DEFAULT_PACK_SETTINGS).map(([key, fallback]) => [key, given[key as keyof PackSettings] ?? fallback])
  ) as unknown as PackSettings
