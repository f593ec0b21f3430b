/** Where `ashfox dev` and `ashfox view` listen unless it is taken. A gallery that is opened from disk links there. */
export const DEFAULT_PORT = 4747
