import { execFileSync } from "node:child_process"
import { createCipheriv } from "node:crypto"
import { mkdirSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Document, NodeIO } from "@gltf-transform/core"
import { PNG } from "pngjs"
import { CLI, limitRow, measure, show } from "../support/measure.mjs"

const MIB = 1024 * 1024

/** The same bytes on each run, which neither compress nor repeat. */
const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16))
const noiseOf = (byteLength) => noise.update(Buffer.alloc(byteLength))

const texture = () =>
  PNG.sync.write({ width: 1024, height: 1024, data: noiseOf(4 * MIB) }, { deflateLevel: 0, filterType: 0 })

const music = () => {
  const head = Buffer.from("RIFF....WAVEfmt ....................data....")
  head.writeUInt32LE(36 + 16 * MIB, 4)
  // 16-bit stereo PCM at 48 kHz.
  head.set(new Uint8Array(Uint32Array.of(16, 0x2_0001, 48_000, 192_000, 0x10_0004).buffer), 16)
  head.writeUInt32LE(16 * MIB, 40)
  return Buffer.concat([head, noiseOf(16 * MIB)])
}

const scan = () => {
  const document = new Document()
  const positions = new Float32Array(noiseOf(9 * Math.ceil((32 * MIB) / 36)))
  const accessor = document.createAccessor().setType("VEC3").setArray(positions).setBuffer(document.createBuffer())
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute("POSITION", accessor))
  document.createScene().addChild(document.createNode().setMesh(mesh))
  return new NodeIO().writeBinary(document)
}

export const run = async ({ scratch }) => {
  const [source, out] = [join(scratch, "art"), join(scratch, "out")]
  mkdirSync(source)
  for (const [extension, count, make] of [
    ["png", 128, texture],
    ["wav", 16, music],
    ["glb", 8, scan]
  ]) {
    for (let at = 0; at < count; at++) writeFileSync(join(source, `${extension}${at}.${extension}`), await make())
  }
  const ashfox = (...args) => measure([CLI, ...args], { env: { ASHFOX_CACHE_DIR: join(scratch, "cache") } })
  const build = () => ashfox("build", source, "--out", out, "--archive")
  const zip = join(out, "assets.zip")
  const runs = [
    ["A 1 GiB project with its ZIP, cold", build()],
    ["The same, nothing changed", build()],
    ["Verifying its folder", ashfox("verify", out)],
    ["Verifying its ZIP", ashfox("verify", zip)]
  ]
  if (statSync(zip).size < 1024 * MIB) throw new Error("The ZIP holds less than 1 GiB.")
  execFileSync("unzip", ["-tq", zip])
  return runs.flatMap(([work, { wall, cpu, memory }]) => [
    { work: `${work}: time`, ours: `${show(wall, "s")} (CPU ${show(cpu, "s")})` },
    limitRow("The same: peak memory", "MiB", memory, 1024)
  ])
}
