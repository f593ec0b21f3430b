/** What `ashfox/runtime` exports on every host. */
export {
  type AnyAssets,
  AssetError,
  type AssetErrorCode,
  type AssetId,
  type AssetOf,
  type AssetStore,
  type BytesOptions,
  type CacheOptions,
  type ClipName,
  type IdOfKind,
  type Latest,
  type Pack,
  type PackOptions,
  type Progress,
  type ReadOptions,
  type Register,
  type RegisteredAssets,
  type StoredFile,
  type StoreOptions,
  type VariantName
} from "../../apps/runtime/types.ts"
export type { Diagnostic } from "../../domain/diagnostic/diagnostic.ts"
export type { FileRecord } from "../../domain/pack/file-record.ts"
export type { Asset, FileAsset, Manifest, ModelAsset, SoundAsset, SpriteAsset } from "../../domain/pack/manifest.ts"
