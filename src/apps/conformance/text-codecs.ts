/** As much of `TextEncoder` and `TextDecoder` as the core uses, for engines that have only the language itself. */

const REPLACEMENT = 0xfffd
const BYTE_ORDER_MARK = "\ufeff"

export class Utf8Encoder {
  encode(text = ""): Uint8Array {
    const bytes = new Uint8Array(3 * text.length)
    let length = 0
    for (const character of text) {
      const found = character.codePointAt(0) as number
      const point = found >= 0xd800 && found <= 0xdfff ? REPLACEMENT : found
      const trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3
      bytes[length++] = [0, 0xc0, 0xe0, 0xf0][trailing] | (point >> (6 * trailing))
      for (let left = trailing - 1; left >= 0; left--) bytes[length++] = 0x80 | ((point >> (6 * left)) & 0x3f)
    }
    return bytes.slice(0, length)
  }
}

/** The range of a sequence's second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
const LOWEST_SECOND: Readonly<Record<number, number>> = { 224: 0xa0, 240: 0x90 }
const HIGHEST_SECOND: Readonly<Record<number, number>> = { 237: 0x9f, 244: 0x8f }

export class Utf8Decoder {
  private readonly fatal: boolean

  constructor(_label?: string, options?: { readonly fatal?: boolean }) {
    this.fatal = options?.fatal ?? false
  }

  decode(bytes: Uint8Array = new Uint8Array()): string {
    const characters: string[] = []
    for (let at = 0; at < bytes.length; ) {
      const lead = bytes[at++]
      let missing = lead < 0x80 ? 0 : lead < 0xc2 || lead > 0xf4 ? -1 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3
      let point = missing > 0 ? lead & (0x3f >> missing) : lead
      let [lowest, highest] = [LOWEST_SECOND[lead] ?? 0x80, HIGHEST_SECOND[lead] ?? 0xbf]
      for (; missing > 0 && bytes[at] >= lowest && bytes[at] <= highest; missing--) {
        point = (point << 6) | (bytes[at++] & 0x3f)
        lowest = 0x80
        highest = 0xbf
      }
      if (missing !== 0 && this.fatal) throw new TypeError("The bytes are not UTF-8.")
      characters.push(String.fromCodePoint(missing === 0 ? point : REPLACEMENT))
    }
    const text = characters.join("")
    return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text
  }
}
