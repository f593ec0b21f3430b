import { inlineExecutorLayer } from "../../src/adapters/portable/executor.ts"
import { Executor } from "../../src/ports/executor.ts"
import { describeChecks, serviceOf } from "../support/contract.ts"
import { executorChecks } from "./suites/executor.ts"

describeChecks("the inline executor", executorChecks, () => serviceOf(Executor, inlineExecutorLayer))
