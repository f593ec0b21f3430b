/** Unpacks a file that the build has embedded. */
export const gunzip = (gzip: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> =>
  new Response(new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()
