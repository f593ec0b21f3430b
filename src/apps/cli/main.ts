#!/usr/bin/env node
import { didYouMean } from "../../domain/text/nearest.ts"
import { VERSION } from "../version.ts"
import { parseArguments, usageError } from "./arguments.ts"
import { COMMANDS } from "./commands.ts"
import { exitCodeOf } from "./exit-code.ts"
import { commandHelp, overview } from "./help.ts"
import { type Ending, printEnvelope, printFailureAside, printText } from "./output.ts"

const plain = (text: string): Ending => ({ reply: { result: { text }, text }, diagnostics: [] })

const asksForHelp = (word: string): boolean => word === "--help" || word === "-h"

const dispatch = async (name: string | undefined, rest: readonly string[]): Promise<Ending> => {
  if (name === "--version" || name === "-v") return plain(VERSION)
  if (name === "help" && rest.length > 0) return dispatch(rest[0], ["--help"])
  if (name === undefined || name === "help" || asksForHelp(name)) return plain(overview())
  const listed = COMMANDS.get(name)
  if (!listed) {
    const hint = didYouMean(name, COMMANDS.keys()) ?? 'See "ashfox --help".'
    return { diagnostics: [usageError(`There is no command "${name}".`, hint)] }
  }
  const { command } = await listed.load()
  if (rest.some(asksForHelp)) return plain(commandHelp(name, command))
  const { value: parsed, diagnostics } = parseArguments(name, command, rest)
  return parsed ? (await import("./run.ts")).runCommand(command, parsed) : { diagnostics }
}

// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on("error", (cause: NodeJS.ErrnoException) => {
  if (cause.code !== "EPIPE") throw cause
})

const argv = process.argv.slice(2)
const first = argv.findIndex((word) => word !== "--json")
const name = argv[first]
const ending = await dispatch(
  name,
  argv.filter((_, at) => at !== first)
)
if (!argv.includes("--json") || ending.reply?.bytes) printText(ending)
else if (!ending.reply && COMMANDS.get(name)?.writesFile) printFailureAside(ending)
else printEnvelope(name ?? "help", ending)
process.exitCode = exitCodeOf(ending.diagnostics)
