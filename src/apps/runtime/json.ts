/** Nothing if the bytes are not JSON. The domain's reader also takes UTF-16, which a game need not download. */
export const jsonOf = (bytes: Uint8Array): unknown => {
  try {
    return JSON.parse(new TextDecoder().decode(bytes))
  } catch {
    return undefined
  }
}
