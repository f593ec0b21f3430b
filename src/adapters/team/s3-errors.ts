/** What an S3 server's refusal means. One status has many causes, which only the code in its body tells apart. */
import { CacheError } from "../../ports/cache.ts"

/** Never more of the body than this, since S3 repeats the access key in it. */
export const errorCodeOf = async (response: Response): Promise<string> => {
  const reader = response.body?.getReader()
  let text = ""
  for (let step = await reader?.read(); step?.value; step = await reader?.read()) {
    text += new TextDecoder().decode(step.value)
    if (text.length > 4096) break
  }
  await reader?.cancel()
  return /<Code>(\w+)<\/Code>/.exec(text)?.[1] ?? ""
}

/** S3 gives these in normal service, and asks for another try. 429 is how other servers say `SlowDown`. */
export const isWorthRetrying = (status: number, code: string): boolean =>
  (status >= 500 && status !== 501) || status === 429 || code === "RequestTimeout" || code === "OperationAborted"

const WRONG_PLACE = "the region or endpoint is wrong"
const NO_BUCKET = "the bucket does not exist"

const CAUSES = new Map([
  ["AuthorizationHeaderMalformed", WRONG_PLACE],
  ["IllegalLocationConstraintException", WRONG_PLACE],
  ["ExpiredToken", "the session token has expired"],
  ["InvalidToken", "the session token is wrong"],
  ["RequestTimeTooSkewed", "this machine's clock is wrong"],
  ["NoSuchBucket", NO_BUCKET]
])

const causeOfStatus = (status: number): string | undefined => {
  if (status === 401 || status === 403) return "the credentials are wrong, or may not read, write and list the bucket"
  if (status === 404) return NO_BUCKET
  return status >= 300 && status < 400 ? WRONG_PLACE : undefined
}

export const refusal = (status: number, code: string): CacheError => {
  const cause = CAUSES.get(code) ?? causeOfStatus(status)
  return new CacheError({ message: `it answered ${status}${cause ? `, so ${cause}` : ""}` })
}
