export const paperOf = (width: number, height: number): CanvasRenderingContext2D => {
  const paper = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
  if (!paper) throw new Error(`This browser cannot draw a picture of ${width} × ${height} pixels.`)
  return paper
}

export const blobOf = (canvas: HTMLCanvasElement): Promise<Blob | undefined> =>
  new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? undefined)))
