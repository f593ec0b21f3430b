/** Images that go to the GPU as they are, and so give a file where others give a sprite. */

import type { AnyFormat } from "../engine/plugin.ts"

/** What each format of such images says of itself. */
export const PICTURE_FORMAT = { kinds: ["file"], ignoresPath: true, mayBeOnlyPart: true, readsPictures: true } as const

export const isPictureFormat = (format: AnyFormat | undefined): boolean =>
  format !== undefined && "readsPictures" in format
