// Writes schemas/ from the built library. A test fails while the two differ.
import { writeFileSync } from "node:fs"
import { documentJsonSchema, workspaceJsonSchema } from "ashfox"

const write = (name, schema) => writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)

write("workspace", workspaceJsonSchema())
for (const kind of ["scene", "prefab", "material", "environment", "profile"]) write(kind, documentJsonSchema(kind))
