/** What the page shows when its URL names nothing. Whoever serves or copies the page writes this into it. */
export interface Preset {
  readonly library?: string
  readonly pack?: string
  /** The event stream of a server that builds the pack. */
  readonly live?: string
  /** The manifest of that pack without its transforms. */
  readonly source?: string
  /** What to call the library or the pack. */
  readonly title?: string
  /** An item to open at once. */
  readonly item?: string
}

/** Names the `meta` element that holds the preset as a query string, and the folder of the page's scripts. */
export const VIEWER_NAME = "ashfox-viewer"

/** Names the `meta` element that the page has where Ashfox itself serves it. */
export const SERVED_NAME = "ashfox-served"
