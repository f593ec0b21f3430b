/** The encoders whose versions a job's key may cover. */

/** `image` is JPEG and WebP, both ways, and repacking PNG. */
export type Codec = "image" | "ktx2" | "mesh" | "mp3" | "font" | "svg"

/** `ffmpeg` is this machine's, so work that uses it stays here. */
export type CodecName = Codec | "vorbis" | "ffmpeg"
