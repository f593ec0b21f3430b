import { nodeHasherLayer } from "../../src/adapters/node/hasher.ts"
import { portableHasherLayer } from "../../src/adapters/portable/hasher.ts"
import { Hasher } from "../../src/ports/hasher.ts"
import { describeChecks, serviceOf } from "../support/contract.ts"
import { hasherChecks } from "./suites/hasher.ts"

describeChecks("Node's hasher", hasherChecks, () => serviceOf(Hasher, nodeHasherLayer))
describeChecks("the portable hasher", hasherChecks, () => serviceOf(Hasher, portableHasherLayer))
