/** What the command line promises, as text: its commands, their arguments and flags, but not the words of the help. */
import { COMMON_FLAGS, flagForm } from "../../src/apps/cli/arguments.ts"
import type { Command, Flag } from "../../src/apps/cli/command.ts"
import { COMMANDS, type Listed } from "../../src/apps/cli/commands.ts"

/** By their full names, such as `library make`. */
export const allCommands = async (
  listed: ReadonlyMap<string, Listed> = COMMANDS,
  above = ""
): Promise<[string, Command][]> => {
  const found: [string, Command][] = []
  for (const name of [...listed.keys()].sort()) {
    const loaded = await listed.get(name)!.load()
    if ("commands" in loaded) found.push(...(await allCommands(loaded.commands, `${above}${name} `)))
    else found.push([above + name, loaded.command])
  }
  return found
}

const flagLine = ([name, flag]: [string, Flag]) => {
  const traits = [
    flag.short && `also -${flag.short}`,
    flag.type === "number" && "a number",
    flag.type === "list" && "may repeat",
    flag.required && "required"
  ].filter(Boolean)
  return `  ${flagForm(name, flag)}${traits.length > 0 ? `  (${traits.join(", ")})` : ""}`
}

const flagLines = (flags: Command["flags"]) =>
  Object.entries(flags)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(flagLine)

const arityText = ([least, most]: Command["arity"]) =>
  most === Infinity ? `${least} or more` : least === most ? `${least}` : `${least} to ${most}`

export const reportCommands = (commands: readonly [string, Command][]): string =>
  `${[
    ["Every command", ...flagLines(COMMON_FLAGS)],
    ...commands.map(([name, { arity, flags }]) => [
      `ashfox ${name}`,
      `  arguments: ${arityText(arity)}`,
      ...flagLines(flags)
    ])
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`
