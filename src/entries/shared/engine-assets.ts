/** An engine binding with the ids, clips and variants that `ashfox build --types` declared for its pack. */

import type { Sound, SoundOptions } from "../../adapters/engines/audio/sound.ts"
import { type BindOptions, bind, type Engine } from "../../adapters/engines/bind.ts"
import type { AssetGroup, GroupOptions } from "../../adapters/engines/groups.ts"
import type { ModelInstance, ModelTemplate } from "../../adapters/engines/model/types.ts"
import type {
  Environment,
  EnvironmentOptions,
  HeldTexture,
  PictureEngine
} from "../../adapters/engines/pictures/types.ts"
import type { SpriteInstance, SpriteOptions } from "../../adapters/engines/sprite/instance.ts"
import type {
  AnyAssets,
  AssetId,
  ClipName,
  CueName,
  GroupName,
  IdOfFormat,
  IdOfKind,
  LocatorName,
  Pack,
  VariantName
} from "../../apps/runtime/types.ts"

/** A pack that is bound to an engine. What a call gives holds its asset in memory until its own `dispose`. */
export interface EngineAssets<Node, Mesh, Texture, Material, Declared, Host, Sky> {
  /** A new instance, at rest. All instances of one id share geometry, materials and textures. */
  model<Id extends IdOfKind<"model", Declared>>(
    id: Id
  ): Promise<ModelInstance<Node, Mesh, ClipName<Id, Declared>, CueName<Id, Declared>, LocatorName<Id, Declared>>>
  /** Keeps a model loaded while it has no instance, for things that come and go. */
  template<Id extends IdOfKind<"model", Declared>>(
    id: Id
  ): Promise<ModelTemplate<Node, Mesh, ClipName<Id, Declared>, CueName<Id, Declared>, LocatorName<Id, Declared>>>
  /** A new sprite, which faces the camera by default. One in an atlas loads by its own id. */
  sprite(id: IdOfKind<"sprite", Declared>, options?: SpriteOptions): Promise<SpriteInstance<Node, Texture, Material>>
  /** A sound to play any number of times, through Web Audio. */
  sound<Id extends IdOfKind<"sound", Declared>>(
    id: Id,
    options?: SoundOptions
  ): Promise<Sound<VariantName<Id, Declared>>>
  /** Lights a scene with an HDR or EXR panorama until its `dispose`. */
  environment(id: IdOfFormat<"sky", Declared>, options?: EnvironmentOptions<Host>): Promise<Environment<Sky>>
  /** A KTX2, HDR or EXR file as a new texture. All textures of one id share their pixels. */
  texture(id: IdOfFormat<"ktx2" | "hdr" | "sky", Declared>): Promise<HeldTexture<Texture>>
  /** Downloads a group, decodes its models, sprites, sounds and skies, and keeps them loaded until its `dispose`. */
  group(name: GroupName<Declared>, options?: GroupOptions): Promise<AssetGroup<AssetId<Declared>>>
  /**
   * Moves every model's clips and every sprite's frames on. Babylon does this by itself, unless `autoUpdate` is off.
   */
  update(seconds: number): void
  /** Disposes everything that came from here. The pack stays open. */
  dispose(): void
}

/** Declared names exist only for the compiler. At run time each is checked against the pack itself. */
export const bindDeclared = <
  Node extends object,
  Mesh extends Node,
  Texture,
  Material,
  Declared,
  Host extends object,
  Sky
>(
  engine: Engine<Node, Mesh, Texture, Material> & PictureEngine<Host, Sky, Texture>,
  pack: Pack<Declared>,
  options?: BindOptions
): EngineAssets<Node, Mesh, Texture, Material, Declared, Host, Sky> => {
  const untyped = pack as unknown as Pack<AnyAssets>
  const assets: EngineAssets<Node, Mesh, Texture, Material, AnyAssets, Host, Sky> = bind(engine, untyped, options)
  return assets as unknown as EngineAssets<Node, Mesh, Texture, Material, Declared, Host, Sky>
}
