/** What a game sees of an engine's `AssetLibrary`. */
import type {
  BoundClips,
  Character,
  CharacterOptions,
  Locomotion,
  LocomotionOptions,
  MaterialOptions,
  PropOptions,
  TextureOptions,
  TextureSet
} from "../../adapters/engines/library/types.ts"
import type { ModelInstance } from "../../adapters/engines/model/types.ts"
import type { Library } from "../../apps/runtime/library/types.ts"

export interface InScene<Scene> {
  /**
   * The engine's scene. A call's goes before the library's. With neither, Babylon takes the last one created, and in
   * three.js you add `root` yourself.
   */
  readonly scene?: Scene
}

export interface EngineLibrary<Scene, Node, Mesh, Texture, Material, Group> extends Library {
  /** A new material, with its maps loaded. Materials share their textures, and the last one's `dispose` frees them. */
  material(id: string, options?: MaterialOptions & InScene<Scene>): Promise<Material>
  /** The maps of a texture item. */
  textures(id: string, options?: TextureOptions & InScene<Scene>): Promise<TextureSet<Texture>>
  /** A placeholder at once. The model swaps in when it has loaded. */
  character(id: string, options?: CharacterOptions & InScene<Scene>): Character<Node, Mesh>
  /** A new copy of a prop. Copies of one id and tier share geometry, materials and textures. */
  prop(id: string, options?: PropOptions & InScene<Scene>): Promise<ModelInstance<Node, Mesh>>
  /** Waits for the character, loads its clip sets unless another has, and binds them to its bones by name. */
  bindClips(character: Character<Node, Mesh>): Promise<BoundClips<Group>>
  /** Starts the character's locomotion graph, in place of any player that it had. */
  locomotion(character: Character<Node, Mesh>, options?: LocomotionOptions): Promise<Locomotion>
  /** Moves every character and prop on. Babylon does this by itself. */
  update(seconds: number): void
  /** Disposes every character, prop, material and texture set that came from here. The catalog stays open. */
  dispose(): void
}
