import ashfox from "ashfox/vite"

// Edit a source in ../game-assets while the game runs, and it swaps in.
export default { base: "./", plugins: [ashfox({ source: "../game-assets" })] }
