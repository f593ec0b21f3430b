/** A catalog's Ed25519 signature, over its canonical JSON without the `signature` key. */
import { ed25519 } from "@noble/curves/ed25519.js"
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js"
import { canonicalJson } from "../json/canonical.ts"
import type { LibraryCatalog } from "./catalog.ts"

export const signedForm = (catalog: LibraryCatalog): Uint8Array => canonicalJson({ ...catalog, signature: undefined })

export const publicKeyOf = (seed: Uint8Array): Uint8Array => ed25519.getPublicKey(seed)

/** Ed25519 draws no random number, so the same catalog and key give the same bytes. */
export const signCatalog = (catalog: LibraryCatalog, seed: Uint8Array): LibraryCatalog => ({
  ...catalog,
  signature: {
    algorithm: "ed25519",
    key: bytesToHex(publicKeyOf(seed)),
    value: bytesToHex(ed25519.sign(signedForm(catalog), seed))
  }
})

const verifies = (value: string, message: Uint8Array, key: string): boolean => {
  try {
    // RFC 8032's rules, as OpenSSL has them, and not the looser ones of ZIP 215.
    return ed25519.verify(hexToBytes(value), message, hexToBytes(key), { zip215: false })
  } catch {
    return false
  }
}

export interface Distrust {
  readonly reason: "signature" | "expired"
  /** Follows the catalog's name: "is not signed". */
  readonly fault: string
}

/** Why a client with these keys must refuse the catalog, if it must. `now` is in the form that `expires` has. */
export const distrustOf = (catalog: LibraryCatalog, keys: readonly Uint8Array[], now: string): Distrust | undefined => {
  const { signature, expires } = catalog
  const refuse = (fault: string): Distrust => ({ reason: "signature", fault })
  if (!signature) return refuse("is not signed, but a public key was given to check it with")
  if (signature.algorithm !== "ed25519") return refuse("has a signature that is not Ed25519")
  if (!keys.some((key) => bytesToHex(key) === signature.key)) {
    return refuse(`is signed by another key (${String(signature.key).slice(0, 16)}…) than those given`)
  }
  if (!verifies(signature.value, signedForm(catalog), signature.key)) {
    return refuse("does not match its signature: it was altered after it was signed")
  }
  // Such times sort as text, up to the seconds.
  const hasExpired = expires !== undefined && String(expires).slice(0, 19) <= now.slice(0, 19)
  return hasExpired ? { reason: "expired", fault: `expired at ${expires}` } : undefined
}
