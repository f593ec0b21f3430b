/**
 * A layer cannot cross to a worker, so a task may move only if the worker can make the caller's encoder for itself.
 * Ashfox's own encoders say so here. The mark is on the object, so a copy with one method replaced does not have it.
 */
import type { Encoder } from "./encoder.ts"

type Service = Encoder["Service"]

const stock = new WeakSet<Service>()

export const asStockEncoder = (encoder: Service): Service => {
  stock.add(encoder)
  return encoder
}

export const isStockEncoder = (encoder: Service): boolean => stock.has(encoder)
