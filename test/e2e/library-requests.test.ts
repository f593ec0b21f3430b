/** What a character costs, as a real server counts it. */
import { spawn } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, vi } from "vitest"
import { AssetLibrary, createStore } from "../../src/entries/runtime-node.ts"
import { folderOf } from "../support/cli.ts"
import { characterDraft, libraryOf } from "../support/library.ts"
import { describeWith, found } from "../support/needs.ts"
import { noise } from "../support/packs.ts"
import { serve } from "../support/server.ts"

describeWith("nginx", "a library behind nginx", () => {
  it("sends a low character in three ranges, within 16 KiB of its file", async () => {
    const models = { desktop: noise("d", 900_000), mobile: noise("m", 400_000), low: noise("l", 180_000) }
    const { port, url, close } = await serve({})
    await close()
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path temp;`)
    const root = folderOf({
      ...libraryOf([characterDraft("heron", models)]).files,
      "nginx.conf": `daemon off; master_process off; pid nginx.pid; events {}
        http { log_format sizes "$status $bytes_sent"; access_log access.log sizes; ${temporary.join(" ")}
          server { listen 127.0.0.1:${port}; root .; } }`
    })
    const nginx = spawn(found.nginx!, ["-p", root, "-c", "nginx.conf", "-e", "error.log"], { stdio: "ignore" })
    try {
      const library = new AssetLibrary({ tier: "low", store: createStore({ cache: false, retries: 8 }) })
      expect((await library.open(url)).list()).toHaveLength(1)
      expect(Buffer.from(await library.bytes("heron")).equals(models.low)).toBe(true)
      const logged = () =>
        readFileSync(join(root, "access.log"), "utf8")
          .trim()
          .split("\n")
          .map((line) => line.split(" ").map(Number))
      await vi.waitFor(() => expect(logged().map(([status]) => status)).toEqual([200, 206, 206, 206]))
      const sent = logged()
        .slice(1)
        .reduce((sum, [, bytes]) => sum + bytes, 0)
      expect(sent - models.low.length).toBeLessThanOrEqual(16 * 1024)
    } finally {
      nginx.kill()
    }
  })
})
