import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { ashfoxJson, folderOf } from "../../support/cli.ts"
import { COURTYARD, courtyardFiles, courtyardStatus } from "../../support/courtyard.ts"
import { describeWith } from "../../support/needs.ts"
import { serve } from "../../support/server.ts"
import { viewerPages } from "../../support/viewer.ts"

describeWith("chromium", "examples/library", () => {
  const visit = viewerPages()

  it("makes its library from its own sources, and finds every id that it asks for", async () => {
    const site = folderOf({ ...(await courtyardFiles()), "ids.json": readFileSync(join(COURTYARD, "ids.json")) })
    execFileSync(process.execPath, [join(COURTYARD, "paint.mjs"), join(site, "painted")])
    const from = ["--from", join(COURTYARD, "art"), "--from", "painted"]
    const made = await ashfoxJson(["library", "make", ...from, "--out", "lib/ferret-assets"], { cwd: site })
    expect(made).toMatchObject({ ok: true })
    const { page, expectQuiet } = await visit((await serve(site)).url, { viewport: { width: 320, height: 240 } })
    expect(await courtyardStatus(page)).toBe(
      "flagstone · brick · planks · copper · sheep (graze) · fox (idle) · hen (peck) · wanderer (locomotion graph)"
    )
    expectQuiet()
  })
})
