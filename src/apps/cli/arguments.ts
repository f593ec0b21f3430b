import { parseArgs } from "node:util"
import { type Diagnostic, error, type Outcome, outcome } from "../../domain/diagnostic/diagnostic.ts"
import { didYouMean, nearest } from "../../domain/text/nearest.ts"
import type { Command, Flag, Flags, FlagValues } from "./command.ts"

export const COMMON_FLAGS: Flags = {
  json: { type: "switch", help: "Print the result as one line of JSON" },
  help: { type: "switch", short: "h", help: "Show this help" }
}

/** The message may quote any argument, so a URL's credentials are taken out of it. */
export const usageError = (message: string, hint?: string): Diagnostic =>
  error("cli.arguments", message.replace(/:\/\/\S*@/g, "://...@"), { hint })

export interface Arguments {
  readonly args: readonly string[]
  readonly flags: FlagValues<Flags>
}

const readValue = (name: string, { type }: Flag, text: string | undefined): Outcome<unknown> => {
  const fault = (message: string, hint?: string) => outcome(undefined, [usageError(`--${name} ${message}.`, hint)])
  if (type === "switch") return text === undefined ? outcome(true) : fault("takes no value")
  if (text === undefined || text === "" || /^--[a-z]/.test(text)) return fault("needs a value")
  if (type === "number")
    return Number.isFinite(Number(text)) ? outcome(Number(text)) : fault(`takes a number, not "${text}"`)
  if (typeof type === "string" || type.includes(text)) return outcome(text)
  return fault(`takes ${type.join(" or ")}, not "${text}"`, didYouMean(text, type))
}

/** Reports every mistake in one run. */
export const parseArguments = (name: string, command: Command, argv: readonly string[]): Outcome<Arguments> => {
  const known = new Map(Object.entries({ ...command.flags, ...COMMON_FLAGS }))
  const options = Object.fromEntries(
    [...known].map(([flag, { type, short }]) => [
      flag,
      { type: type === "switch" ? ("boolean" as const) : ("string" as const), ...(short ? { short } : {}) }
    ])
  )
  const { tokens, positionals } = parseArgs({ args: [...argv], options, strict: false, tokens: true })
  const flags: Record<string, unknown> = {}
  const faults: Diagnostic[] = []
  const seeHelp = `See "ashfox ${name} --help".`
  for (const token of tokens) {
    if (token.kind !== "option") continue
    const flag = known.get(token.name)
    if (!flag) {
      const near = nearest(token.name, known.keys())
      faults.push(
        usageError(`"ashfox ${name}" has no flag ${token.rawName}.`, near ? `Did you mean "--${near}"?` : seeHelp)
      )
      continue
    }
    const { value, diagnostics } = readValue(token.name, flag, token.value)
    faults.push(...diagnostics)
    if (token.name in COMMON_FLAGS) continue
    flags[token.name] = flag.type === "list" ? [...((flags[token.name] as unknown[]) ?? []), value] : value
  }
  const [least, most] = command.arity
  // An unknown flag's value would count as an argument.
  if (faults.length === 0 && positionals.length < least) {
    faults.push(usageError(`"ashfox ${name}" needs ${command.usage[0][0].split(" -")[0].split(" [")[0]}.`, seeHelp))
  }
  if (faults.length === 0 && positionals.length > most) {
    const hint = "Put quotes around a path with spaces, and around a glob, so that the shell leaves it alone."
    faults.push(usageError(`"${positionals[most]}" is one argument too many.`, hint))
  }
  return outcome({ args: positionals, flags: flags as FlagValues<Flags> }, faults)
}
