/**
 * Each mutator here takes a valid file apart, changes the parts, and puts it together with true lengths, checksums and
 * compression. Otherwise nearly every change would end at the first check.
 */
import { createHash } from "node:crypto"
import { crc32, deflateSync, inflateSync } from "node:zlib"
import { unzipSync, zipSync } from "fflate"
import { aseChunk, dwords, words } from "../../support/aseprite-files.ts"
import { glbOf } from "../../support/gltf-sources.ts"
import { pngChunk } from "../../support/images.ts"
import { chunk } from "../../support/sounds.ts"
import { voxChunk, voxFile } from "../../support/vox-files.ts"
import type { Mutator, Random } from "../random.ts"
import { join, mutateBytes, overwrite } from "./bytes.ts"
import { mutateJson } from "./json.ts"
import { oddText } from "./values.ts"

interface Part {
  tag: string
  body: Buffer
}

interface Container {
  split: (file: Buffer) => Part[]
  assemble: (parts: Part[], original: Buffer, random: Random) => Uint8Array
  /** A change that knows what is in the part. */
  edit?: (part: Part, random: Random) => Uint8Array | undefined
}

const mutatorOf =
  ({ split, assemble, edit }: Container): Mutator =>
  (bytes, random, others) => {
    const file = Buffer.from(bytes)
    let parts = split(file)
    for (let left = random.changes(); left > 0 && parts.length > 0; left--) {
      // By tag first, or a file of many like parts would seldom have its header changed.
      const tag = random.pick([...new Set(parts.map((part) => part.tag))])
      const part = random.pick(parts.filter((each) => each.tag === tag))
      const at = parts.indexOf(part)
      const edited = () => (random.oneIn(2) && edit?.(part, random)) || mutateBytes(part.body, random, [])
      const donor = () => random.pick(split(Buffer.from(random.pick([bytes, ...others])))) ?? part
      const replacement = random.choose<Part[]>(
        [20, () => [{ tag, body: Buffer.from(edited()) }]],
        [2, () => []],
        [3, () => random.pick([[part, donor()], [donor(), part], [donor()]])],
        [1, () => Array(random.times(part.body.length + 12)).fill(part)]
      )
      parts = [...parts.slice(0, at), ...replacement, ...parts.slice(at + 1)]
    }
    return assemble(parts, file, random)
  }

/** Parts that follow one another from `start`. `read` gives one, and where the next begins. */
const walk = (file: Buffer, start: number, header: number, read: (at: number) => [string, number, number, number?]) => {
  const parts: Part[] = []
  for (let at = start; at + header <= file.length; ) {
    const [tag, from, to, next = to] = read(at)
    parts.push({ tag, body: file.subarray(from, to) })
    at = Math.max(next, at + header)
  }
  return parts
}

const tagAt = (file: Buffer, at: number) => file.toString("latin1", at, at + 4)

/** Changes what the zlib stream at the end of `body` holds. */
const repack = ({ body }: Part, random: Random): Uint8Array | undefined => {
  const start = body.indexOf(0x78)
  try {
    const unpacked = inflateSync(body.subarray(start), { maxOutputLength: 2 ** 22 })
    return join(body.subarray(0, start), deflateSync(mutateBytes(unpacked, random, []), { level: random.below(4) }))
  } catch {
    return undefined
  }
}

/** Rows of noise that fit the header, whatever it now says, if it is small enough. */
const rowsFor = (header: Buffer, random: Random): Buffer | undefined => {
  if (header.length !== 13) return undefined
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)]
  const bits = header[8] * ([1, 0, 3, 1, 2, 0, 4][header[9]] ?? 0)
  if (width * height > 2 ** 16 || height > 2 ** 16) return undefined
  const passes = header[12] ? ["0088", "4088", "0448", "2044", "0224", "1022", "0112"] : ["0011"]
  const rows = passes.flatMap((pass) => {
    const [left, top, across, down] = [...pass].map(Number)
    const length = Math.ceil((Math.ceil((width - left) / across) * bits) / 8)
    const row = () => Buffer.alloc(1 + length, random.below(256)).fill(random.below(5), 0, 1)
    return Array.from({ length: length > 0 ? Math.ceil((height - top) / down) : 0 }, row)
  })
  return deflateSync(Buffer.concat(rows))
}

export const mutatePng = mutatorOf({
  split: (file) =>
    walk(file, 8, 12, (at) => {
      const end = at + 8 + file.readUInt32BE(at)
      return [tagAt(file, at + 4), at + 8, end, end + 4]
    }),
  edit: repack,
  assemble: (parts, file, random) => {
    const rows = parts.length > 0 && random.oneIn(2) && rowsFor(parts[0].body, random)
    const first = parts.findIndex(({ tag }) => tag === "IDAT")
    const chunks = parts.flatMap(({ tag, body }, at) =>
      rows && tag === "IDAT" ? (at === first ? [pngChunk(tag, rows)] : []) : [pngChunk(tag, body)]
    )
    return Buffer.concat([file.subarray(0, 8), ...chunks])
  }
})

/** WAV and WebP. */
export const mutateRiff = mutatorOf({
  split: (file) =>
    walk(file, 12, 8, (at) => {
      const end = at + 8 + file.readUInt32LE(at + 4)
      return [tagAt(file, at), at + 8, end, end + (end % 2)]
    }),
  assemble: (parts, file) =>
    chunk(tagAt(file, 0), Buffer.concat([file.subarray(8, 12), ...parts.map(({ tag, body }) => chunk(tag, body))]))
})

/** The scan, with all that follows it, is one part. */
export const mutateJpeg = mutatorOf({
  split: (file) =>
    walk(file, 2, 4, (at) => {
      const tag = file.toString("hex", at, at + 2)
      return tag === "ffda" ? [tag, at + 2, file.length] : [tag, at + 4, at + 2 + file.readUInt16BE(at + 2)]
    }),
  assemble: (parts, file) =>
    Buffer.concat([
      file.subarray(0, 2),
      ...parts.map(({ tag, body }) =>
        join(Buffer.from(tag, "hex"), tag === "ffda" ? join() : words(body.length + 2).swap16(), body)
      )
    ])
})

const oggChecksum = (page: Buffer) => {
  let crc = 0
  for (const byte of page) {
    crc ^= byte << 24
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0)
  }
  return crc
}

/** A page's body is cut or filled to what its lacing says. */
export const mutateOgg = mutatorOf({
  split: (file) =>
    walk(file, 0, 27, (at) => {
      const lacing = file.subarray(at + 27, at + 27 + file[at + 26])
      const end = lacing.reduce((sum, length) => sum + length, at + 27 + lacing.length)
      return [`page ${Math.min(3, file.readUInt32LE(at + 18))} ${file[at + 5]}`, at, end]
    }),
  edit: ({ body }, random) => {
    const start = Math.min(body.length, 27 + (body[26] ?? 0))
    return join(body.subarray(0, start), mutateBytes(body.subarray(start), random, []))
  },
  assemble: (parts) =>
    Buffer.concat(
      parts.map(({ body }, sequence) => {
        const lacing = body.subarray(27, 27 + (body[26] ?? 0))
        const page = Buffer.alloc(lacing.reduce((sum, length) => sum + length, 27 + lacing.length))
        body.copy(page)
        page.writeUInt32LE(sequence, 18)
        page.writeInt32LE(oggChecksum(page.fill(0, 22, 26)), 22)
        return page
      })
    )
})

/** Changes one of the strings, each led by its length, that a MagicaVoxel dictionary holds. */
const editVoxText = ({ body }: Part, random: Random): Uint8Array | undefined => {
  const text = body.toString("latin1")
  const found = random.pick([...text.matchAll(/(?<=\0{3})[ -~]+/g)].filter(({ index }) => index >= 4))
  if (!found) return undefined
  const old = found[0].slice(0, body[found.index - 4])
  const next = Buffer.from(oddText(old, random))
  return join(body.subarray(0, found.index - 4), dwords(next.length), next, body.subarray(found.index + old.length))
}

export const mutateVox = mutatorOf({
  split: (file) => walk(file, 20, 12, (at) => [tagAt(file, at), at + 12, at + 12 + file.readUInt32LE(at + 4)]),
  edit: editVoxText,
  assemble: (parts) => voxFile(Buffer.concat(parts.map(({ tag, body }) => voxChunk(tag, body))))
})

/** The header and each frame's own header are parts too. */
export const mutateAseprite = mutatorOf({
  split: (file) => [
    { tag: "header", body: file.subarray(8, 128) },
    ...walk(file, 128, 6, (at) => {
      const type = file.readUInt16LE(at + 4)
      return type === 0xf1fa ? ["frame", at + 8, at + 12, at + 16] : [String(type), at + 6, at + file.readUInt32LE(at)]
    })
  ],
  edit: repack,
  assemble: (parts) => {
    const sized = (body: Buffer, length: number) => Buffer.concat([body], length)
    const frames: { head: Buffer; chunks: Buffer[] }[] = []
    for (const { tag, body } of parts) {
      if (tag === "frame") frames.push({ head: sized(body, 4), chunks: [] })
      else if (tag !== "header") frames.at(-1)?.chunks.push(aseChunk(Number(tag), body))
    }
    const written = frames.map(({ head, chunks }) =>
      aseChunk(0xf1fa, words(chunks.length), head, dwords(chunks.length), Buffer.concat(chunks))
    )
    const header = sized(parts.find(({ tag }) => tag === "header")?.body ?? join(), 120)
    return aseChunk(0xa5e0, words(frames.length), header, Buffer.concat(written))
  }
})

const exrAttributes = (file: Buffer) => {
  const parts: Part[] = []
  let at = 8
  while (file[at]) {
    const sizeAt = file.indexOf(0, file.indexOf(0, at) + 1) + 1
    const end = sizeAt + 4 + file.readUInt32LE(sizeAt)
    parts.push({ tag: file.toString("latin1", at, sizeAt), body: file.subarray(sizeAt + 4, end) })
    at = end
  }
  return { parts, end: at + 1 }
}

/** A block's tag holds its place: one number for rows, and four for a tile. */
export const mutateExr = mutatorOf({
  split: (file) => {
    const { parts, end } = exrAttributes(file)
    const place = file[5] & 2 ? 16 : 4
    let first = file.length
    for (let at = end; at + 8 <= first; at += 8) first = Math.min(first, file.readUInt32LE(at))
    const blocks = walk(file, first, place + 4, (at) => [
      `#${file.toString("hex", at, at + place)}`,
      at + place + 4,
      at + place + 4 + file.readUInt32LE(at + place)
    ])
    return [...parts, ...blocks]
  },
  edit: repack,
  assemble: (parts, file) => {
    const written = (isBlock: boolean) =>
      parts
        .filter(({ tag }) => tag.startsWith("#") === isBlock)
        .map(({ tag, body }) =>
          join(isBlock ? Buffer.from(tag.slice(1), "hex") : Buffer.from(tag, "latin1"), dwords(body.length), body)
        )
    const header = Buffer.concat([file.subarray(0, 8), ...written(false), Buffer.of(0)])
    const blocks = written(true)
    let offset = header.length + 8 * blocks.length
    const table = blocks.map(({ length }) => {
      offset += length
      return dwords(offset - length, 0)
    })
    return Buffer.concat([header, ...table, ...blocks])
  }
})

const glbParts = new WeakMap<Uint8Array, [text: Buffer, binary: Buffer]>()
const splitGlb = (bytes: Uint8Array) => {
  if (!glbParts.has(bytes)) {
    const file = Buffer.from(bytes)
    const end = 20 + file.readUInt32LE(12)
    glbParts.set(bytes, [file.subarray(20, end), file.subarray(end + 8)])
  }
  return glbParts.get(bytes)!
}

export const mutateGlb: Mutator = (bytes, random, others) => {
  const [text, binary] = splitGlb(bytes)
  const texts = others.map((other) => splitGlb(other)[0])
  const { bufferViews = [] } = JSON.parse(text.toString())
  const data = Buffer.from(binary)
  const inData = bufferViews.length > 0 && random.oneIn(3)
  for (let left = inData ? random.changes() : 0; left > 0; left--) {
    const view = random.pick<ReturnType<typeof JSON.parse>>(bufferViews)
    const { byteOffset = 0, byteLength } = view.extensions?.EXT_meshopt_compression ?? view
    overwrite(data.subarray(byteOffset, byteOffset + byteLength), random)
  }
  return glbOf(inData && !random.oneIn(4) ? text : mutateJson(text, random, texts), data.length > 0 ? data : undefined)
}

/** Changes a field of one of a ZIP's records. */
export const mutateZipRecords: Mutator = (bytes, random) => {
  const file = Buffer.from(bytes)
  const starts = [...file.toString("latin1").matchAll(/PK[^ -ÿ]{2}/g)].map(({ index }) => index + 4)
  const start = random.pick(starts) ?? 0
  overwrite(file.subarray(start, start + 72), random)
  return file
}

/** Changes a file of a library package, and then makes the index true again. */
export const mutatePackage: Mutator = (bytes, random, others) => {
  const files: Record<string, Uint8Array> = unzipSync(bytes)
  const donors = others.flatMap((other) => Object.entries(unzipSync(other)))
  const zip = () => zipSync(files, { level: 0, mtime: new Date(2000, 0) })
  const [indexPath] = Object.keys(files).filter((path) => /^[^/]+\.json$/.test(path))
  const items = Object.keys(files).filter((path) => path.startsWith("items/"))
  const path = random.pick([...items, ...items, ...items, ...Object.keys(files)])
  const mutate = { json: mutateJson, glb: mutateGlb, png: mutatePng }[path.split(".").at(-1)!] ?? mutateBytes
  const alike = donors.filter(([name]) => name.slice(-4) === path.slice(-4)).map(([, content]) => content)
  const index = JSON.parse(Buffer.from(files[indexPath]).toString())
  if (path !== indexPath) files[path] = mutate(files[path], random, alike)

  // With the index last, its own length moves no other file.
  delete files[indexPath]
  let offset = 0
  index.files = Object.entries(files).map(([name, content]) => {
    offset += 30 + Buffer.byteLength(name) + content.length
    const sha256 = createHash("sha256").update(content).digest("hex")
    return { path: name, sha256, byteLength: content.length, offset: offset - content.length }
  })
  const text = Buffer.from(JSON.stringify(index))
  files[indexPath] = path === indexPath ? mutateJson(text, random, []) : text
  return zip()
}

export const mutateSidecar: Mutator = (bytes, random) => {
  const body = mutateJson(bytes.subarray(48), random, [])
  return join(bytes.subarray(0, 8), dwords(body.length, crc32(body)), bytes.subarray(16, 48), body)
}
