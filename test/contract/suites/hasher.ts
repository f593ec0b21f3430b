import type { Hasher } from "../../../src/ports/hasher.ts"
import { type Checks, equal, pattern, run, utf8 } from "./check.ts"

/** NIST's examples for SHA-256. */
const EMPTY = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
const ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
const MILLION_A = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"

export const hasherChecks: Checks<Hasher["Service"]> = {
  "gives the standard's digests, in order": async ({ sha256Many }) => {
    equal(await run(sha256Many(["abc", "", "a".repeat(1_000_000), "abc"].map(utf8))), [ABC, EMPTY, MILLION_A, ABC])
    equal(await run(sha256Many([])), [])
  },
  "hashes a view and not the buffer behind it": async ({ sha256Many, begin }) => {
    const view = utf8("-abc-").subarray(1, 4)
    const hash = await run(begin)
    hash.update(view)
    equal([await run(sha256Many([view])), hash.digest()], [[ABC], ABC])
  },
  "a running hash does not depend on where the pieces end": async ({ sha256Many, begin }) => {
    const bytes = pattern(1000)
    const [whole] = await run(sha256Many([bytes]))
    for (const step of [1, 55, 56, 63, 64, 65, 999]) {
      const hash = await run(begin)
      for (let at = 0; at < bytes.length; at += step) hash.update(bytes.subarray(at, at + step))
      equal(hash.digest(), whole)
    }
  },
  "running hashes share nothing": async ({ begin }) => {
    const [first, second] = [await run(begin), await run(begin)]
    first.update(utf8("abc"))
    equal([second.digest(), first.digest()], [EMPTY, ABC])
  }
}
