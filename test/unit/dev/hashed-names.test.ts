import { expect, it } from "vitest"
import { withHashedNames } from "../../../src/apps/dev/hashed-names.ts"

const record = (path: string, digit: string) => ({ path, sha256: digit.repeat(64), byteLength: 1 })

it("puts a hash into each name once, and into every field that has the name", () => {
  const files = [record("page.json", "a"), record("page.png", "b")]
  const hashed = { id: "c", kind: "file", file: "c.cccccccccccc.ttf", files: [record("c.cccccccccccc.ttf", "c")] }
  const assets = [
    { id: "coin", kind: "sprite", atlas: "page.png", image: "page.png", files: [] },
    { id: "page.png", kind: "atlas", image: "page.png", data: "page.json", files },
    hashed
  ]
  const [image, data] = ["page.bbbbbbbbbbbb.png", "page.aaaaaaaaaaaa.json"]
  expect(withHashedNames({ assets }).assets).toEqual([
    { ...assets[0], image },
    { ...assets[1], image, data, files: [record(data, "a"), record(image, "b")] },
    hashed
  ])
})
