/**
 * A `Sound` of `@pixi/sound` that downloads when it is first played, as one does with `preload: false`. The add-on is
 * not ours to import, and its parser always preloads. So the parser gets a moment of silence, which is then taken back.
 */

/** A WAV file of 16 frames. */
export const SILENCE = Uint8Array.from(
  `RIFF\x44\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x20\0\0\0${"\0".repeat(32)}`,
  (character) => character.charCodeAt(0)
)

type OnLoaded = (error: unknown, ...results: unknown[]) => void

interface AddOnSound {
  url: string
  isLoaded: boolean
  /** Null once the sound is destroyed. */
  readonly media: { init(sound: AddOnSound): void; destroy(): void; load(onLoaded?: OnLoaded): void } | null
}

export const loadWhenPlayed = (
  made: unknown,
  seconds: number,
  read: () => Promise<Uint8Array<ArrayBuffer>>,
  urlOf: (bytes: Uint8Array<ArrayBuffer>) => string
): void => {
  const sound = made as AddOnSound
  const { media } = sound
  if (!media) return
  sound.isLoaded = false
  sound.url = ""
  Object.defineProperty(sound, "duration", { value: seconds })
  // Its node, or with `useLegacy` its element, takes samples only once.
  media.destroy()
  media.init(sound)
  const load = media.load.bind(media)
  media.load = (onLoaded) =>
    read().then(
      (bytes) => {
        if (!sound.media) return onLoaded?.(null, sound)
        sound.url = urlOf(bytes)
        load(onLoaded)
      },
      (cause) => onLoaded?.(cause)
    )
}
