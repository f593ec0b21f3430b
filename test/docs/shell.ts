/** Runs the lines of a shell block as they are written. */
import type { Block } from "./markdown.ts"
import type { Project } from "./project.ts"

const SERVES = /^ashfox (dev|view)\b(?!.*--copy)/
const WAITS = /^ashfox (worker\b|.*--watch)/

/** Without comments. */
export const linesOf = ({ text }: Block): string[] =>
  text
    .replaceAll("\\\n", "")
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter((line) => line !== "")

export type Running = ReturnType<Project["start"]> & { readonly url: string; readonly line: string }

export interface ShellOptions {
  /** Called for each command that runs until Ctrl-C, which it gets afterwards. A server has its `url` by then. */
  readonly meanwhile?: (command: Running) => Promise<unknown>
  readonly lines?: (line: string) => boolean
}

/** Gives what each line printed. */
export const runShell = async (block: Block, project: Project, { meanwhile, lines = () => true }: ShellOptions) => {
  const printed: string[] = []
  for (const line of linesOf(block).filter(lines)) {
    // Tests run side by side, so none may take the default port.
    const command = project.start(SERVES.test(line) ? `${line} --port 0` : line)
    if (SERVES.test(line) || WAITS.test(line)) {
      if (!meanwhile) throw new Error(`"${line}" keeps running, so its plan needs "meanwhile".`)
      const url = SERVES.test(line) ? await command.says(/http:\/\/127\.0\.0\.1:\d+\//) : ""
      await meanwhile({ ...command, url, line })
      printed.push(await command.stop())
    } else printed.push(await command.succeeded())
  }
  return printed
}
