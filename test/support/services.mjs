// A real Redis and a real S3 server on loopback, for the tests and the benchmark.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { AwsClient } from "aws4fetch"

const HOST = "127.0.0.1"

export const freePorts = async (count) => {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST))
  await Promise.all(servers.map((server) => once(server, "listening")))
  const ports = servers.map((server) => server.address().port)
  await Promise.all(servers.map((server) => once(server.close(), "close")))
  return ports
}

const launch = async (program, args, isUp) => {
  const child = spawn(program, args, {
    stdio: "ignore",
    env: { ...process.env, WEED_MASTER_VOLUME_GROWTH_COPY_1: "1" }
  })
  const stop = () => {
    process.off("exit", stop)
    child.kill("SIGKILL")
  }
  process.once("exit", stop)
  for (let tries = 0; !(await isUp().catch(() => false)); tries++) {
    if (child.exitCode !== null || tries === 900) {
      stop()
      throw new Error(`${program} did not start.`)
    }
    await pause(100)
  }
  return { stop, freeze: () => child.kill("SIGSTOP") }
}

export const startRedis = async (folder, password, chosenPort) => {
  const port = chosenPort ?? (await freePorts(1))[0]
  const isUp = async () => {
    const socket = connect(port, HOST)
    await once(socket, "connect")
    return socket.destroy()
  }
  const args = ["--bind", HOST, "--port", port, "--dir", folder, "--save", "", "--requirepass", password].map(String)
  return { url: `redis://${HOST}:${port}`, port, ...(await launch("redis-server", args, isUp)) }
}

export const WRITER = { AWS_ACCESS_KEY_ID: "writer-key-id", AWS_SECRET_ACCESS_KEY: "writer-secret" }
export const READER = { AWS_ACCESS_KEY_ID: "reader-key-id", AWS_SECRET_ACCESS_KEY: "reader-secret" }

/** SeaweedFS, with one bucket, which `WRITER` may change and `READER` only read. */
export const startS3 = async (folder) => {
  const identity = (name, keys, actions) => ({
    name,
    credentials: [{ accessKey: keys.AWS_ACCESS_KEY_ID, secretKey: keys.AWS_SECRET_ACCESS_KEY }],
    actions
  })
  const identities = [
    identity("writer", WRITER, ["Admin", "Read", "Write", "List"]),
    identity("reader", READER, ["Read", "List"])
  ]
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }))
  const ports = await freePorts(8)
  const args = [
    "server",
    `-ip=${HOST}`,
    `-ip.bind=${HOST}`,
    `-dir=${folder}`,
    "-master.telemetry=false",
    "-master.volumeSizeLimitMB=64",
    "-master.peers=none",
    "-volume.max=32",
    "-volume.minFreeSpace=0",
    "-s3",
    `-s3.config=${join(folder, "s3.json")}`,
    "-s3.port.iceberg=0",
    ...["master", "volume", "filer", "s3"].flatMap((part, at) => [
      `-${part}.port=${ports[2 * at]}`,
      `-${part}.port.grpc=${ports[2 * at + 1]}`
    ])
  ]
  const endpoint = `http://${HOST}:${ports[6]}`
  const client = new AwsClient({
    accessKeyId: WRITER.AWS_ACCESS_KEY_ID,
    secretAccessKey: WRITER.AWS_SECRET_ACCESS_KEY,
    service: "s3",
    retries: 0
  })
  const request = (path, init) => client.fetch(`${endpoint}/art${path}`, init)
  const isUp = async () => {
    await request("", { method: "PUT" })
    // Twice: a new server takes one write, and then holds all others for 13 to 19 seconds.
    const probe = () =>
      request("/probe", { method: "PUT", body: new Uint8Array(100_000), signal: AbortSignal.timeout(1000) })
    return (await probe()).ok && (await probe()).ok
  }
  return { endpoint, request, ...(await launch("weed", args, isUp)) }
}
