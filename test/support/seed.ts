import fc from "fast-check"

// One fixed seed keeps runs repeatable. ASHFOX_SEED tries another.
fc.configureGlobal({ seed: Number(process.env.ASHFOX_SEED ?? 20261225) })
