// Runs a script in QuickJS compiled to WASM, which has the language and, from here, `print`.
import { readFileSync } from "node:fs"
import { getQuickJS } from "quickjs-emscripten"

const context = (await getQuickJS()).newContext()
const print = context.newFunction("print", (line) => console.log(context.getString(line)))
context.setProp(context.global, "print", print)
context.unwrapResult(context.evalCode(readFileSync(process.argv[2], "utf8")))
