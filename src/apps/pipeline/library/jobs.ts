export const LIBRARY_HANDLERS = {
  "library.author": async () => (await import("./handlers/models.ts")).author,
  "library.clips": async () => (await import("./handlers/models.ts")).finishClips,
  "library.map": async () => (await import("./handlers/map.ts")).makeMap,
  "library.measure": async () => (await import("./handlers/models.ts")).measure,
  "library.package": async () => (await import("./handlers/package.ts")).pack,
  "library.preview": async () => (await import("./handlers/preview.ts")).drawPreview,
  "library.split": async () => (await import("./handlers/models.ts")).split,
  "library.survey": async () => (await import("./handlers/models.ts")).survey
}
