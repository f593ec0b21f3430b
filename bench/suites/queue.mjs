import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { encodeWav } from "ashfox"
import { startRedis, startS3, WRITER } from "../../test/support/services.mjs"
import { CLI, measure, show } from "../support/measure.mjs"

const JOBS = 200
const PASSWORD = "bench"

/** Each takes the encoder only some milliseconds, so what a farm adds stands out. */
const writeSounds = (folder, count) => {
  mkdirSync(folder)
  for (let at = 0; at < count; at++) {
    const samples = Float32Array.from({ length: 12_000 }, (_, frame) => 0.3 * Math.sin((frame * (200 + at)) / 8000))
    writeFileSync(join(folder, `${at}.wav`), encodeWav({ sampleRate: 48_000, channels: [samples], format: "pcm16" }))
  }
  return folder
}

export const run = async ({ scratch }) => {
  if (["redis-server", "weed"].some((program) => spawnSync(program, ["--version"]).error)) {
    console.error("Skipped queue: it needs redis-server and SeaweedFS's weed.")
    return []
  }
  const [s3, redis] = await Promise.all([startS3(scratch), startRedis(scratch, PASSWORD)])
  const env = { ...WRITER, AWS_ENDPOINT_URL: s3.endpoint, ASHFOX_REDIS_PASSWORD: PASSWORD, ASHFOX_THREADS: "1" }
  const shared = ["--remote-cache", "s3://art/bench"]
  const farm = [...shared, "--queue", redis.url]
  const worker = spawn(process.execPath, [CLI, "worker", ...farm, "--concurrency", "1", "--json"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"]
  })
  try {
    await once(worker.stdout, "data")
    let runs = 0
    const build = (source, flags) => {
      const place = join(scratch, `run${runs++}`)
      const args = [CLI, "build", source, "--out", join(place, "out"), "--audio", "ogg", "--json", ...flags]
      const { wall, stdout } = measure(args, { env: { ...env, ASHFOX_CACHE_DIR: join(place, "cache") } })
      const { diagnostics } = JSON.parse(stdout)
      if (diagnostics.length > 0) throw new Error(diagnostics[0].message)
      return (wall * 1000) / JOBS
    }
    const source = writeSounds(join(scratch, "sounds"), JOBS)
    const local = build(source, [])
    const queued = build(source, farm)
    const cached = build(source, shared)
    const each = (work, ours) => ({
      work,
      ours: show(ours, "ms"),
      peer: show(local, "ms"),
      ratio: (ours / local).toFixed(2)
    })
    return [
      each(`Each of ${JOBS} short Ogg jobs on one worker, through Redis and S3, against one local thread`, queued),
      { work: "The same: overhead for each job", ours: show(queued - local, "ms") },
      each("The same, each taken from the shared cache", cached)
    ]
  } finally {
    worker.kill("SIGKILL")
    s3.stop()
    redis.stop()
  }
}
