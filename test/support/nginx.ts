/** A real nginx on loopback, serving one folder to any origin, with its own log as the count of what it sent. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { join } from "node:path"
import { expect, vi } from "vitest"
import { folderOf } from "./cli.ts"
import { found } from "./needs.ts"

const PATIENCE = { timeout: 30_000 }

const freePort = async () => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")
  return port
}

export const startNginx = async (root: string) => {
  const [home, port] = [folderOf(), await freePort()]
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path "${home}";`)
  // Without a master, it keeps the test's own user, who can read the folder.
  const config = `daemon off; master_process off; pid "${home}/pid"; events {}
    http {
      ${temporary.join(" ")}
      log_format counted "$request_method $uri $bytes_sent";
      access_log "${home}/access.log" counted;
      server {
        listen 127.0.0.1:${port};
        root "${root}";
        add_header Access-Control-Allow-Origin * always;
        add_header Access-Control-Expose-Headers * always;
        location = /mark { return 204; }
      }
    }`
  writeFileSync(join(home, "nginx.conf"), config)
  const child = spawn(found.nginx!, ["-e", "stderr", "-p", home, "-c", join(home, "nginx.conf")], { stdio: "inherit" })
  const url = `http://127.0.0.1:${port}/`
  let taken = 0
  const lines = () => readFileSync(join(home, "access.log"), "utf8").split("\n").slice(taken, -1)
  /** The requests since the last call. `sent` counts headers too. */
  const takeRequests = async () => {
    // A request is logged after its answer, so one of our own marks the end.
    await vi.waitFor(() => fetch(`${url}mark`), PATIENCE)
    await vi.waitFor(() => expect(lines().at(-1)).toContain("/mark"), PATIENCE)
    const fresh = lines().map((line) => line.split(" "))
    taken += fresh.length
    return fresh
      .filter(([, path]) => path !== "/mark")
      .map(([method, path, sent]) => ({ method, path, sent: Number(sent) }))
  }
  const close = async () => {
    if (child.kill()) await once(child, "exit")
  }
  await takeRequests().catch(async (cause) => {
    await close()
    throw cause
  })
  return { url, takeRequests, close }
}
