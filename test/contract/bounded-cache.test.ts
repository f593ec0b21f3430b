import { join } from "node:path"
import { boundedCacheLayer } from "../../src/adapters/node/bounded-cache.ts"
import { Cache } from "../../src/ports/cache.ts"
import { folderOf } from "../support/cli.ts"
import { describeChecks, serviceOf } from "../support/contract.ts"
import { cacheChecks } from "./suites/cache.ts"

describeChecks("the runtime's cache on disk", cacheChecks, () => {
  const directory = join(folderOf(), "not/made/yet")
  return () => serviceOf(Cache, boundedCacheLayer(2 ** 30, directory))
})
