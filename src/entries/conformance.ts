/** `ashfox/conformance`: whether this JavaScript engine gives the same bytes as every other. */
export type { ConformanceCase, ConformanceReport } from "../apps/conformance/report.ts"
export { runConformance } from "../apps/conformance/run.ts"
