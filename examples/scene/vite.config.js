// Only the page. Its assets come from "ashfox dev", or from "ashfox bundle" into the same folder.
export default { base: "./", build: { outDir: "dist/site", chunkSizeWarningLimit: 1000 } }
