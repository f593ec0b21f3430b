import { memoryHttpLayer } from "../../src/adapters/memory/http.ts"
import { fetchHttpLayer } from "../../src/adapters/portable/http.ts"
import { Http } from "../../src/ports/http.ts"
import { describeChecks, serviceOf } from "../support/contract.ts"
import { serveHttpSuite } from "./http-routes.ts"
import { httpChecks, SERVED, serverChecks } from "./suites/http.ts"

const base = await serveHttpSuite()

describeChecks("fetch", { ...httpChecks, ...serverChecks }, async () => ({
  http: await serviceOf(Http, fetchHttpLayer({ stallMs: 3000 })),
  base
}))

describeChecks("files in memory", httpChecks, async () => {
  const files = new Map(
    Object.entries(SERVED).map(([path, bytes]) => [`${base}memory/${encodeURIComponent(path)}`, bytes])
  )
  return { http: await serviceOf(Http, memoryHttpLayer(files)), base: `${base}memory/` }
})
