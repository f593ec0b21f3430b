/** The page for an agent: `await ashfox.command("library.show", { id })`. */
import { unknownName } from "../../../adapters/engines/errors.ts"
import { optionalNumber, optionalText, requiredText, runCommand } from "../../runtime/library/commands.ts"
import type { CommandArguments, CommandHandler, CommandResult } from "../../runtime/library/types.ts"
import { AssetError, type AssetErrorCode } from "../../runtime/types.ts"
import { writeParameters } from "./address.ts"
import type { Viewer } from "./viewer.ts"

const LIBRARY_COMMANDS = ["lib.open", "lib.list", "lib.item", "lib.material", "lib.spawn"]

const show = async (viewer: Viewer, args: CommandArguments): Promise<object> => {
  const entry = viewer.collection.entry(requiredText(args, "id"))
  const asked = { tier: optionalText(args, "tier"), variant: optionalText(args, "variant") }
  const tiers = viewer.collection.tiers?.names ?? []
  if (asked.tier && tiers.length > 0 && !tiers.includes(asked.tier))
    throw unknownName("The pack", "tier", asked.tier, tiers)
  const playing = viewer.selection?.id === entry.id ? viewer.selection.clip : undefined
  const { switches = [], timeline, facts, code = null } = await viewer.show({ id: entry.id, ...asked, clip: playing })
  const [tier, variant, clip] = ["tier", "variant", "clip"].map((name) => {
    const choice = [...switches, timeline].find((one) => one?.field === name)
    return { chosen: choice?.chosen || null, all: choice?.options.flatMap(({ value }) => value || []) ?? [] }
  })
  if (asked.variant && !variant.all.includes(asked.variant)) {
    throw unknownName(`"${entry.id}"`, "variant", asked.variant, variant.all)
  }
  return {
    id: entry.id,
    type: entry.type,
    name: entry.name,
    tier: tier.chosen,
    tiers: tier.all,
    variant: variant.chosen,
    variants: variant.all,
    clip: clip.chosen,
    clips: clip.all,
    details: Object.fromEntries(facts),
    code,
    url: location.href
  }
}

const play = (viewer: Viewer, args: CommandArguments): object => {
  const clip = requiredText(args, "clip")
  const time = optionalNumber(args, "time")
  viewer.play(clip)
  const { timeline, selection } = viewer
  if (timeline && typeof time === "number") {
    timeline.pause()
    timeline.seek(Math.max(0, Math.min(time, timeline.duration)))
  }
  return { id: selection?.id, clip, duration: timeline?.duration, time: timeline?.time, playing: timeline?.playing }
}

const forward = async (viewer: Viewer, name: string, args: CommandArguments): Promise<unknown> => {
  const { collection } = viewer
  if (!collection.command)
    throw new AssetError("library.unopened", `This page shows a pack, and ${name} needs a library.`)
  const before = name === "lib.open" ? collection.list().map(({ id }) => id) : undefined
  const answer = await collection.command(name, args, () => viewer.revealStage())
  if (!answer.ok) throw new AssetError(answer.error.code as AssetErrorCode, answer.error.message)
  if (before) {
    viewer.close()
    writeParameters({ library: collection.url })
    viewer.refresh(before)
  }
  return answer.result
}

const HANDLERS: Readonly<Record<string, (viewer: Viewer, args: CommandArguments) => unknown>> = {
  "library.list": ({ collection }, args) =>
    collection.list({ type: optionalText(args, "type"), text: optionalText(args, "text") }),
  "library.show": show,
  "library.play": play,
  "library.clear": (viewer) => viewer.close(),
  ...Object.fromEntries(
    LIBRARY_COMMANDS.map((name) => [name, (viewer: Viewer, args: CommandArguments) => forward(viewer, name, args)])
  )
}

/** Commands may be sent from the start. They run in order, once the page has opened its source or failed to. */
export const offerCommands = (ready: Promise<Viewer>): void => {
  const handlers = new Map<string, CommandHandler>(
    Object.entries(HANDLERS).map(([name, handler]) => [name, async (args) => handler(await ready, args)])
  )
  let last: Promise<unknown> = Promise.resolve()
  const command = (name: string, args?: CommandArguments): Promise<CommandResult> => {
    const answer = last.then(() => runCommand(handlers, name, args ?? {}))
    last = answer
    return answer
  }
  Object.assign(globalThis, { ashfox: { command, commands: [...handlers.keys()] } })
}
