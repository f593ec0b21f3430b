/**
 * An engine's scene has one environment, and several loaded scenes may each bring one. The latest shows. They may end
 * in any order, as when the next level loads before the last is disposed.
 */

type Show<Host> = (host: Host) => () => void

export interface Lighting<Host> {
  /** Keeps its place among the others. */
  set(show: Show<Host> | undefined): void
  dispose(): void
}

interface Stack {
  readonly claims: Map<object, (() => () => void) | undefined>
  undo?: () => void
}

const stacks = /* @__PURE__ */ new WeakMap<object, Stack>()

export const claimLighting = <Host extends object>(host: Host): Lighting<Host> => {
  const stack: Stack = stacks.get(host) ?? { claims: new Map() }
  stacks.set(host, stack)
  const latest = (): (() => () => void) | undefined => [...stack.claims.values()].filter(Boolean).at(-1)
  const change = (edit: () => void): void => {
    const before = latest()
    edit()
    if (latest() === before) return
    stack.undo?.()
    stack.undo = latest()?.()
  }
  const claim: Lighting<Host> = {
    set: (show) => change(() => stack.claims.set(claim, show && (() => show(host)))),
    dispose: () => change(() => stack.claims.delete(claim))
  }
  return claim
}
