import { AssetPack } from "@assetpack/core"
import { cacheBuster } from "@assetpack/core/cache-buster"
import { pixiManifest } from "@assetpack/core/manifest"

const [entry, output, cacheLocation] = process.argv.slice(2)
await new AssetPack({
  entry,
  output,
  cache: true,
  cacheLocation,
  logLevel: "error",
  pipes: [cacheBuster(), pixiManifest()]
}).run()
