/** The commands, flags, codes, variables and functions that the pages name exist. */
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { describe, expect, it } from "vitest"
import { PROJECT, readTree } from "../support/cli.ts"
import { codeSpansOf, MANUAL, PAGES, pageAt } from "./markdown.ts"
import { newProject } from "./project.ts"
import { linesOf } from "./shell.ts"
import { SOURCES } from "./sources.ts"

/** Each code span and each line of a shell block. The changelog also names what is gone, so it is left out. */
const MENTIONS = PAGES.filter(({ path }) => path !== "CHANGELOG.md").flatMap((page) =>
  [...codeSpansOf(page), ...page.blocks.filter(({ language }) => language === "sh").flatMap(linesOf)].map((text) => ({
    page: page.path,
    text
  }))
)

const IN_MANUAL = MENTIONS.filter(({ page }) => MANUAL.some(({ path }) => path === page))

/** `page: name` for each name that `namesIn` gives. */
const faults = (namesIn: (text: string, page: string) => readonly string[]) => [
  ...new Set(MENTIONS.flatMap(({ page, text }) => namesIn(text, page).map((name) => `${page}: ${name}`)))
]

const SOURCE = [...SOURCES.values()].join("\n")
const WORDS = new Set(SOURCE.match(/\w+/g))

/** Bundled first: Vitest would take many seconds over the modules of every command. */
const loadCommands = async () => {
  const outfile = newProject({}).path("commands.mjs")
  const contents = 'export * from "./commands.ts"; export { COMMON_FLAGS } from "./arguments.ts"'
  const stdin = { contents, resolveDir: join(PROJECT, "src/apps/cli") }
  await build({ stdin, outfile, bundle: true, format: "esm", platform: "node", packages: "external" })
  return import(outfile)
}

const { COMMANDS, COMMON_FLAGS } = await loadCommands()

const flagsByCommand = async (commands = COMMANDS, group = ""): Promise<[string, string[]][]> => {
  const each = [...commands].map(async ([name, { load }]) => {
    const loaded = await load()
    if ("commands" in loaded) return flagsByCommand(loaded.commands, `${name} `)
    return [[group + name, Object.keys({ ...loaded.command.flags, ...COMMON_FLAGS })] as [string, string[]]]
  })
  return (await Promise.all(each)).flat()
}

const FLAGS = new Map(await flagsByCommand())
const ALL_FLAGS = new Set([...FLAGS.values(), "version"].flat())

describe("commands and flags", () => {
  /** Deno's and esbuild's. */
  const FOREIGN_FLAG = /^(allow-\w+|splitting)$/
  /** The flags of the example plugins, whose commands test/docs/plans runs. */
  const PLUGIN_FLAG = /(--plugin \S+) --(separator|zoom)\b/
  const OTHER_PROGRAM = /^(\w+=\S+ )?(npm|npx|node|deno|vite|git|gltfpack|openssl) /

  const flagsIn = (text: string) =>
    [...text.split(" -- ")[0].matchAll(/(?<![\w-])--([a-z][\w-]*)/g)].map((flag) => flag[1])
  const commandIn = (text: string) => {
    const words = text.replace(/^(npx )?ashfox /, "")
    return [...FLAGS.keys()].find((name) => `${words} `.startsWith(`${name} `))
  }

  it("names no command that does not exist", () => {
    const NOT_A_COMMAND = /^ashfox (1$|<|--|library [<…]|library$)/
    expect(
      faults((text) => (/^(npx )?ashfox /.test(text) && !commandIn(text) && !NOT_A_COMMAND.test(text) ? [text] : []))
    ).toEqual([])
  })

  it("gives a command only its own flags, and names no flag that none has", () => {
    const unknown = (text: string) => {
      const command = commandIn(text)
      if (command) return flagsIn(text.replace(PLUGIN_FLAG, "$1")).filter((flag) => !FLAGS.get(command)!.includes(flag))
      return OTHER_PROGRAM.test(text)
        ? []
        : flagsIn(text).filter((flag) => !ALL_FLAGS.has(flag) && !FOREIGN_FLAG.test(flag))
    }
    expect(unknown("ashfox verify pack --archive --json")).toEqual(["archive"])
    expect(unknown("--archiv")).toEqual(["archiv"])
    expect(faults(unknown)).toEqual([])
  })

  it("leaves no flag and no command out", () => {
    const flags = new Set(IN_MANUAL.flatMap(({ text }) => flagsIn(text)))
    expect(
      [...FLAGS].flatMap(([name, own]) => own.filter((flag) => !flags.has(flag)).map((flag) => `${name} --${flag}`))
    ).toEqual([])
    const listed = new Set(codeSpansOf(pageAt("docs/reference/cli.md")).map((text) => text.split(" ")[0]))
    expect([...COMMANDS.keys()].filter((name) => !listed.has(name))).toEqual([])
  })
})

describe("diagnostic codes", () => {
  const FILE_NAME =
    /\.(json|js|mjs|ts|md|html|png|glb|gltf|wav|ogg|zip|yaml|yml|bin|exr|hdr|vox|ashfox|key|pub|mcmeta|lock)$/
  /** Keys, members and placeholders, which look like codes. */
  const NOT_A_CODE =
    /^(console|ashfox|lib|item|kit|alias|port|skeleton|sheen|metadata|this)\.|^(sound\.(variants|context)|model\.play|scene\.(environment|background)|cache\.location|map\.images|build\.directory)$/

  const STRINGS = new Set(SOURCE.match(/(?<=")[\w.-]+(?=")/g))
  /** Some codes are put together from a template. What fills its holes must be a string in the source too. */
  const TEMPLATES = (SOURCE.match(/(?<=`)(\w+|\$\{[\w.]+\})\.[\w-]*(\$\{[\w.]+\})?(?=`)/g) ?? [])
    .filter((template) => !/^\$[^}]*\}\.\$/.test(template))
    .map(
      (template) => new RegExp(`^${template.replace(/\$\{[^}]+\}|\./g, (part) => (part === "." ? "\\." : "(.+)"))}$`)
    )

  const exists = (code: string) =>
    code.endsWith(".*")
      ? ['"', "`"].some((quote) => SOURCE.includes(quote + code.slice(0, -1)))
      : STRINGS.has(code) ||
        TEMPLATES.some((template) =>
          template
            .exec(code)
            ?.slice(1)
            .every((part) => STRINGS.has(part))
        )

  it("names none that the product cannot give", () => {
    expect(["png.truncated", "wav.truncated", "png.trunkated", "gif.*"].map(exists)).toEqual([true, true, false, false])
    const isCode = (text: string) =>
      /^[a-z][a-z\d]*\.([a-z][a-z_-]+|\*)$/.test(text) && !FILE_NAME.test(text) && !NOT_A_CODE.test(text)
    expect(faults((text) => (isCode(text) && !exists(text) ? [text] : []))).toEqual([])
  })
})

it("names no function, option or key that the source lacks", () => {
  /** The engines' and AssetPack's. */
  const FOREIGN = new Set([
    "createLayer",
    "addTilesetImage",
    "tileData",
    "fontFamily",
    "disposeMaterialAndTextures",
    "cacheBust",
    "cacheBuster",
    "pixiManifest",
    "texturePacker",
    "pixiPipes",
    "mixamo.com"
  ])
  const unknown = (text: string) =>
    (text.match(/(?<![\w/.-])[a-z]+(?:[A-Z][a-z\d]+)+\b/g) ?? []).filter(
      (name) => !WORDS.has(name) && !FOREIGN.has(name)
    )
  expect(unknown("openPack(url, { onProgres })")).toEqual(["onProgres"])
  expect(faults(unknown)).toEqual([])
})

it("names every key of the JSON Schemas", () => {
  const keys = new Set<string>()
  for (const schema of Object.values(readTree(join(PROJECT, "schemas")))) {
    JSON.parse(String(schema), (key, value) => {
      if (key === "properties") for (const name of Object.keys(value)) keys.add(name)
      return value
    })
  }
  const named = new Set(IN_MANUAL.flatMap(({ text }) => text.match(/[\w$]+/g) ?? []))
  expect(keys).toContain("baseColorTexture")
  expect([...keys].filter((key) => !named.has(key))).toEqual([])
})

it("names just the environment variables that the product reads", () => {
  const variablesIn = (text: string) => text.match(/\bASHFOX_[A-Z_]+/g) ?? []
  const FOR_DEVELOPERS = /^(CONTRIBUTING|docs\/performance)\.md$/
  expect(
    faults((text, page) => (FOR_DEVELOPERS.test(page) ? [] : variablesIn(text).filter((name) => !WORDS.has(name))))
  ).toEqual([])
  const named = new Set(IN_MANUAL.flatMap(({ text }) => variablesIn(text)))
  const read = new Set(SOURCE.match(/(?<=env\.|\(")ASHFOX_[A-Z_]+/g))
  expect(read).toContain("ASHFOX_CACHE_DIR")
  expect([...read].filter((name) => !named.has(name))).toEqual([])
})

it("names only files and npm scripts that the repository has", () => {
  const { scripts } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"))
  const missing = (text: string) => [
    ...(text.match(/(?<=npm run )[\w:-]+/g) ?? []).filter((name) => !(name in scripts)),
    ...(
      text.match(
        /(?<![\w/.-])(src\/(domain|ports|adapters|apps|entries)|test|scripts|bench|\.ci)\/[\w./-]*(?![\w./<*-])/g
      ) ?? []
    ).filter((path) => !existsSync(join(PROJECT, path)))
  ]
  expect(missing("npm run biuld && node scripts/gone.mjs")).toEqual(["biuld", "scripts/gone.mjs"])
  expect(faults(missing)).toEqual([])
})
