import { COMMON_FLAGS } from "./arguments.ts"
import type { Command, Flag } from "./command.ts"
import { COMMANDS, type Listed } from "./commands.ts"

export const table = (rows: readonly (readonly [string, string])[]): string => {
  const width = Math.max(...rows.map(([left]) => left.length))
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n")
}

export const groupHelp = (group: string, commands: ReadonlyMap<string, Listed>): string =>
  [
    `Usage: ashfox ${group} <command> [arguments] [--json]`,
    table([...commands].map(([name, { summary }]) => [name, summary])),
    `"ashfox ${group} <command> --help" lists a command's flags.`
  ].join("\n\n")

export const overview = (): string =>
  [
    "Ashfox builds models, sprites and sounds into verified, reproducible game packs.",
    "Usage: ashfox <command> [arguments] [--json]",
    table([...COMMANDS].map(([name, { summary }]) => [name, summary])),
    'Start with "ashfox build <folder> --out <folder>". "ashfox <command> --help" lists a command\'s flags.'
  ].join("\n\n")

const flagForm = (name: string, { type, value, short }: Flag): string => {
  const operand = typeof type === "string" ? `<${value ?? type}>` : type.join("|")
  return `${short ? `-${short}, ` : ""}--${name}${type === "switch" ? "" : ` ${operand}`}`
}

export const commandHelp = (name: string, { usage, flags }: Command): string =>
  [
    `Usage:\n${usage.map(([form, help]) => `  ${`ashfox ${name} ${form}`.trim()}\n      ${help}`).join("\n")}`,
    `Flags:\n${table(Object.entries({ ...flags, ...COMMON_FLAGS }).map(([flag, spec]) => [flagForm(flag, spec), spec.help]))}`
  ].join("\n\n")
