// Writes schemas/ from the built library. A test fails while the two differ.
import { writeFileSync } from "node:fs"
import { workspaceJsonSchema } from "ashfox"

writeFileSync("schemas/workspace.schema.json", `${JSON.stringify(workspaceJsonSchema(), null, 2)}\n`)
