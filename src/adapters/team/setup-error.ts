import * as Data from "effect/Data"

/** A shared cache or a queue was named in a way that can never work. Its text holds no credential. */
export class SetupError extends Data.TaggedError("SetupError")<{ readonly message: string; readonly hint?: string }> {}
