/** What `ashfox/three` and `ashfox/babylon` export alike. */
export type { PlaySoundOptions, Sound, SoundOptions } from "../../adapters/engines/audio/sound.ts"
export type { Voice } from "../../adapters/engines/audio/voice.ts"
export type {
  CharacterOptions,
  Locomotion,
  LocomotionOptions,
  MaterialOptions,
  NotifyEvent,
  TextureOptions
} from "../../adapters/engines/library/types.ts"
export type { ClipInfo } from "../../adapters/engines/model/clips.ts"
export type { PlayClipOptions } from "../../adapters/engines/model/player.ts"
export type { PoseLayer } from "../../adapters/engines/model/types.ts"
export type { PrefabInstance } from "../../adapters/engines/scene/types.ts"
export type { SpriteOptions } from "../../adapters/engines/sprite/instance.ts"
export type { PlaySpriteOptions, SliceKey } from "../../adapters/engines/sprite/sheet.ts"
export { AssetError } from "../../ports/asset-error.ts"
