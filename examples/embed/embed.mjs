// Builds and verifies a game pack without touching the disk.
import { encodePng, encodeWav } from "ashfox"
import { buildFolder, Executor, MemoryDisk, memoryLayer, verify } from "ashfox/node"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** A gold disc on a transparent ground. */
const coin = (size) => {
  const pixels = new Uint8Array(size * size * 4)
  const middle = (size - 1) / 2
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      if (Math.hypot(x - middle, y - middle) < size / 2) pixels.set([250, 200, 40, 255], (y * size + x) * 4)
    }
  }
  return encodePng({ width: size, height: size, pixels })
}

/** An 880 Hz tone that fades out. */
const chime = (seconds, sampleRate = 48_000) => {
  const length = seconds * sampleRate
  const sample = (_, frame) => 0.5 * (1 - frame / length) * Math.sin((2 * Math.PI * 880 * frame) / sampleRate)
  return encodeWav({ sampleRate, format: "pcm16", channels: [Float32Array.from({ length }, sample)] })
}

const disk = new MemoryDisk({ "/art/sprites/coin.png": coin(16), "/art/sounds/chime.wav": chime(0.25) })

/** This tool's own executor. It runs each job in this thread and reports it, as an editor's progress bar would. */
const reportingExecutor = Layer.succeed(Executor, {
  run: (tasks, here) =>
    Effect.forEach(tasks, (task) =>
      Effect.andThen(
        Effect.sync(() => console.log(`Running ${task.kind}`)),
        here(task)
      )
    )
})

const program = Effect.gen(function* () {
  const { archivePath } = yield* buildFolder("/art", "/pack", { audio: "ogg", archive: true })
  const { manifest } = yield* verify(archivePath)
  for (const { id, kind, files } of manifest.assets) console.log(`${kind} ${id} -> ${files[0].path}`)
  console.log(`Verified ${archivePath}: ${disk.read(archivePath).length} bytes`)
})

// Of two layers for one port, the later one is used.
await Effect.runPromise(Effect.provide(program, Layer.merge(memoryLayer(disk), reportingExecutor)))
