/** Browsers keep a page silent until its player has clicked, tapped or pressed a key. */

const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown", "click"] as const

/** Calls `listener` inside each gesture, where a browser lets sound start. Gives the function that unsubscribes. */
export const onGesture = (listener: () => void): (() => void) => {
  const ending = new AbortController()
  // Capturing, since a game may stop its input events from bubbling.
  for (const type of GESTURES) addEventListener(type, listener, { capture: true, signal: ending.signal })
  return () => ending.abort()
}

/** Contexts that we have seen, and whether each has ever run. */
const hasRun = new WeakMap<BaseAudioContext, boolean>()

/** Starts a context as soon as the browser allows. Once it has run, suspending it is the game's own business. */
export const unlock = (context: BaseAudioContext): void => {
  if (hasRun.has(context) || !(context instanceof AudioContext)) return
  hasRun.set(context, context.state === "running")
  const resume = (): void => {
    // Safari interrupts a context for a phone call, and needs a new gesture after it.
    if (isLocked(context) || (context.state as string) === "interrupted") context.resume().catch(() => {})
  }
  const leave = onGesture(resume)
  context.addEventListener("statechange", () => {
    if (context.state === "running") hasRun.set(context, true)
    if (context.state === "closed") leave()
  })
  if (navigator.userActivation?.hasBeenActive) resume()
}

export const isLocked = (context: BaseAudioContext): boolean =>
  context.state === "suspended" && hasRun.get(context) === false

let pageContext: AudioContext | undefined

/** One context for the page, made when the first sound without a destination loads. */
export const speakers = (): AudioNode => {
  if (!pageContext || pageContext.state === "closed") pageContext = new AudioContext()
  return pageContext.destination
}
