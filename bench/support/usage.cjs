// Preloaded into each measured process. The figures cover all of its threads.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())))
}
