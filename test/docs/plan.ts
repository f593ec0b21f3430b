/** How a page's blocks are run. The pages know nothing of it: a step finds its block by a piece of its text. */
import type { describeWith } from "../support/needs.ts"
import type { Block } from "./markdown.ts"
import type { Files, Project } from "./project.ts"
import { runInChromium, runInNode, type ScriptOptions } from "./scripts.ts"
import { runShell, type ShellOptions } from "./shell.ts"

export const toolsFor = (block: Block, project: Project) => ({
  ...project,
  block,
  project,
  text: block.text,
  shell: (options: ShellOptions = {}) => runShell(block, project, options),
  node: (options: ScriptOptions = {}) => runInNode(block, project, options),
  chromium: (options: ScriptOptions = {}) => runInChromium(block, project, options)
})

export type Step = (tools: ReturnType<typeof toolsFor>) => Promise<unknown> | unknown

export interface Plan {
  readonly page: string
  readonly needs?: Parameters<typeof describeWith>[0]
  /** What the reader has already. Blocks that name a file join these. */
  readonly files?: () => Files | Promise<Files>
  /** By text that just one block has. They run in this order, in one project. */
  readonly steps: Readonly<Record<string, Step>>
}
