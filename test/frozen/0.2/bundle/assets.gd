# Written by Ashfox. Each build replaces this file.
class_name Assets
extends RefCounted
## Loads assets by id. Each call gives null, and an error, for an id that it cannot load.

const ART_COIN_PNG := "art/coin.png"
const ART_MUSIC_WAV := "art/music.wav"
const PLANT := "plant"

## The tier that later calls load from.
static var tier := "desktop"

const _ENTRIES := {
	"art/coin.png": {"kind": "sprite", "path": "out/engine/game-assets/art/coin.png", "size": Vector2(8, 8), "pixels_per_unit": 16, "filter": "nearest"},
	"art/music.wav": {"kind": "sound", "variants": {"default": {"path": "out/engine/game-assets/art/music.ogg", "rate": 22050, "frames": 3205, "loop": [1000, 3205]}}},
	"plant": {"kind": "model", "path": "out/engine/game-assets/models/tall.glb", "scale": 1, "clips": {"sway": {"length": 1, "loop": "once", "cues": [{"name": "rustle", "time": 0.5}]}}},
}

const _TIERS := {
	"desktop": {},
	"low": {
		"art/coin.png": {"kind": "sprite", "path": "out/engine/game-assets/art/coin.low.png", "size": Vector2(8, 8), "pixels_per_unit": 16, "filter": "nearest", "size_in_image": Vector2(4, 4)},
	},
}

const _GROUPS := {
	"boot": ["art/coin.png"],
}


## A new instance of a model, at its scale. Its clips loop or end as their source says.
static func model(id: String) -> Node3D:
	var entry := _entry(id, "model")
	var scene := _load(entry) as PackedScene
	if scene == null:
		return null
	var root := scene.instantiate() as Node3D
	root.scale *= entry.scale
	if entry.has("locators"):
		root.set_meta(&"ashfox_locators", entry.locators)
	if entry.get("shares_textures", false):
		_add_mipmaps(root)
	var player := animation_player(root)
	if player == null:
		return root
	# The import drops endings such as "_loop" from a player's names, but not from the animations' own.
	var keys := {}
	for key in player.get_animation_list():
		keys[player.get_animation(key).resource_name] = key
	var names := {}
	var returning := {}
	for clip: String in entry.clips:
		var facts: Dictionary = entry.clips[clip]
		var key: String = keys.get(facts.get("imported", clip), clip)
		if not player.has_animation(key):
			continue
		names[clip] = key
		var animation := player.get_animation(key)
		var mode := Animation.LOOP_LINEAR if facts.loop == "loop" else Animation.LOOP_NONE
		# Instances share an animation, and each change makes all their players start anew.
		if animation.loop_mode != mode:
			animation.loop_mode = mode
		if facts.length > animation.length + 0.001:
			animation.length = facts.length
		if facts.has("cues") and not animation.has_meta(&"ashfox_cues"):
			animation.set_meta(&"ashfox_cues", true)
			# A track holds one key at a time, and cues may share theirs.
			for cue: Dictionary in facts.cues:
				var track := animation.add_track(Animation.TYPE_METHOD)
				animation.track_set_path(track, player.get_node(player.root_node).get_path_to(player))
				var told := {"method": &"emit_signal", "args": [&"ashfox_cue", cue.name, clip]}
				animation.track_insert_key(track, minf(cue.time, animation.length), told)
		if facts.loop == "once":
			returning[key] = true
	player.set_meta(&"ashfox_clips", names)
	player.add_user_signal("ashfox_cue")
	if not returning.is_empty():
		player.add_child(_Rest.new(player, returning))
	return root


## The node of a point that the model's source has named, such as a muzzle.
static func locator(instance: Node, locator_name: String) -> Node3D:
	var names: Dictionary = instance.get_meta(&"ashfox_locators", {})
	if not names.has(locator_name):
		push_error('The model has no locator "%s". It has %s.' % [locator_name, names.keys()])
		return null
	for node in instance.find_children("*", "Node3D"):
		if node.owner == instance and node.name == names[locator_name]:
			return node as Node3D
	push_error('The import has renamed the locator "%s". Turn off "Use Node Type Suffixes" there.' % locator_name)
	return null


## The player of a model's clips, or null if it has none.
static func animation_player(instance: Node) -> AnimationPlayer:
	for child in instance.get_children():
		if child is AnimationPlayer:
			return child as AnimationPlayer
	return null


## Plays a clip by its name in the source, which Godot's import may have changed.
static func play(instance: Node, clip: String, fade_seconds := 0.0) -> void:
	var key := animation_name(instance, clip)
	if key != "":
		animation_player(instance).play(key, fade_seconds)


## Plays a clip to its end, even one that loops.
static func play_once(instance: Node, clip: String, fade_seconds := 0.0) -> void:
	var key := animation_name(instance, clip)
	if key == "":
		return
	var player := animation_player(instance)
	if player.get_animation(key).loop_mode != Animation.LOOP_NONE:
		if not player.has_animation_library(&"once"):
			player.add_animation_library(&"once", AnimationLibrary.new())
		if not player.has_animation("once/" + key):
			var single := player.get_animation(key).duplicate() as Animation
			single.loop_mode = Animation.LOOP_NONE
			player.get_animation_library(&"once").add_animation(key, single)
		key = "once/" + key
	player.play(key, fade_seconds)


## Calls the listener with the names of the cue and of its clip, whenever a clip of the instance passes a cue.
static func on_cue(instance: Node, listener: Callable) -> void:
	var player := animation_player(instance)
	if player == null or not player.has_user_signal(&"ashfox_cue"):
		push_error("The node is no instance that model() made, or has no clips.")
		return
	player.connect(&"ashfox_cue", listener)


## What the instance's AnimationPlayer calls a clip, as for an AnimationTree.
static func animation_name(instance: Node, clip: String) -> String:
	var player := animation_player(instance)
	var names: Dictionary = player.get_meta(&"ashfox_clips", {}) if player else {}
	if not names.has(clip):
		push_error('The model has no clip "%s". It has %s.' % [clip, names.keys()])
	return names.get(clip, "")


## The names of a model's clips.
static func clips(id: String) -> PackedStringArray:
	return PackedStringArray(_entry(id, "model").get("clips", {}).keys())


## How fast a clip that was put in place moved the model, in units a second. 0 for any other clip.
static func clip_speed(id: String, clip: String) -> float:
	var all: Dictionary = _entry(id, "model").get("clips", {})
	if not all.has(clip):
		push_error('The model "%s" has no clip "%s".' % [id, clip])
	return all.get(clip, {}).get("speed", 0.0)


## Weak references to what _with_mipmaps has made, by the paths of their sources.
static var _mipmapped := {}


## Godot gives mipmaps to a texture that it extracts, but to one in a file of its own only once the editor shows it in 3D.
static func _add_mipmaps(root: Node3D) -> void:
	for node: Node in root.find_children("*", "MeshInstance3D") + [root]:
		var mesh := node.get(&"mesh") as Mesh
		for surface in mesh.get_surface_count() if mesh else 0:
			var material := mesh.surface_get_material(surface) as BaseMaterial3D
			if material == null or material.has_meta(&"ashfox_mipmaps"):
				continue
			material.set_meta(&"ashfox_mipmaps", true)
			if material.texture_filter <= BaseMaterial3D.TEXTURE_FILTER_LINEAR:
				continue
			for slot: BaseMaterial3D.TextureParam in BaseMaterial3D.TEXTURE_MAX:
				var imported := material.get_texture(slot) as CompressedTexture2D
				if imported and imported.resource_path.get_file().get_basename().is_valid_hex_number():
					material.set_texture(slot, _with_mipmaps(imported, slot == BaseMaterial3D.TEXTURE_NORMAL))


static func _with_mipmaps(imported: Texture2D, is_normal_map: bool) -> Texture2D:
	var known: WeakRef = _mipmapped.get(imported.resource_path)
	var made: Texture2D = known.get_ref() if known else null
	if made == null:
		var image := imported.get_image()
		var is_done := image == null or image.has_mipmaps() or image.is_compressed()
		if not is_done:
			image.generate_mipmaps(is_normal_map)
		made = imported if is_done else ImageTexture.create_from_image(image) as Texture2D
		_mipmapped[imported.resource_path] = weakref(made)
	return made


## Puts back what a clip moved, once it has ended.
class _Rest extends Node:
	var _undo := {}

	func _init(player: AnimationPlayer = null, keys := {}) -> void:
		if player == null:
			return
		var root := player.get_node(player.root_node)
		for key: String in keys:
			var animation := player.get_animation(key)
			var steps: Array[Callable] = []
			for track in animation.get_track_count():
				var path := animation.track_get_path(track)
				var node := root.get_node_or_null(NodePath(path.get_concatenated_names())) as Node3D
				var part := String(path.get_concatenated_subnames())
				var type := animation.track_get_type(track)
				if node == null or type == Animation.TYPE_VALUE:
					continue
				if type == Animation.TYPE_BLEND_SHAPE:
					steps.append(node.set.bind("blend_shapes/" + part, node.get("blend_shapes/" + part)))
				elif node is Skeleton3D and part != "":
					var skeleton := node as Skeleton3D
					steps.append(skeleton.reset_bone_pose.bind(skeleton.find_bone(part)))
				else:
					steps.append(node.set_transform.bind(node.transform))
			_undo[key] = steps
		player.animation_finished.connect(_put_back)

	func _put_back(key: StringName) -> void:
		for step: Callable in _undo.get(String(key), []):
			if step.is_valid():
				step.call()


## A sprite, or one frame of a sheet. It has its source's size, also where it is scaled, trimmed or in an atlas.
static func texture(id: String, frame := 0) -> Texture2D:
	if info(id).get("kind") == "file":
		return resource(id) as Texture2D
	var entry := _entry(id, "sprite")
	var image := _image(entry)
	if image == null:
		return null
	if frame < 0 or frame >= entry.get("frames", [null]).size():
		push_error('The sprite "%s" has no frame %d.' % [id, frame])
		return null
	return _cut(entry, image, frame) if entry.has("frames") else image


## A sheet's tags as animations, with their directions, times and repeats. A sheet without tags has one, "all".
static func sprite_frames(id: String) -> SpriteFrames:
	var entry := _entry(id, "sprite")
	var image := _image(entry)
	if image == null:
		return null
	var frames := SpriteFrames.new()
	if entry.get("animations", []).is_empty():
		frames.add_frame(&"default", texture(id))
		return frames
	frames.remove_animation(&"default")
	var cuts := {}
	for animation: Dictionary in entry.animations:
		if frames.has_animation(animation.name):
			continue
		frames.add_animation(animation.name)
		frames.set_animation_loop(animation.name, animation.loop)
		frames.set_animation_speed(animation.name, 10.0)
		for at: int in animation.frames.size():
			var frame: int = animation.frames[at]
			if not cuts.has(frame):
				cuts[frame] = _cut(entry, image, frame)
			frames.add_frame(animation.name, cuts[frame], animation.milliseconds[at] / 100.0)
	return frames


## A Sprite2D with the sprite's filter, or for a sheet an AnimatedSprite2D.
static func sprite_2d(id: String) -> Node2D:
	var entry := _entry(id, "sprite")
	if entry.is_empty():
		return null
	var node: Node2D = Sprite2D.new() as Node2D if not entry.has("animations") else AnimatedSprite2D.new()
	node.texture_filter = texture_filter(id)
	_show(node, id, entry)
	return node


## A Sprite3D that faces the camera, with the sprite's filter and its size in units. For a sheet an AnimatedSprite3D.
static func sprite_3d(id: String) -> SpriteBase3D:
	var entry := _entry(id, "sprite")
	if entry.is_empty():
		return null
	var node: SpriteBase3D = Sprite3D.new() as SpriteBase3D if not entry.has("animations") else AnimatedSprite3D.new()
	var is_hard: bool = entry.filter == "nearest"
	node.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST if is_hard else BaseMaterial3D.TEXTURE_FILTER_LINEAR
	node.pixel_size = 1.0 / entry.pixels_per_unit
	node.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_show(node, id, entry)
	return node


## A sprite's filter, for a node of your own.
static func texture_filter(id: String) -> CanvasItem.TextureFilter:
	var is_hard: bool = _entry(id, "sprite").get("filter") == "nearest"
	return CanvasItem.TEXTURE_FILTER_NEAREST if is_hard else CanvasItem.TEXTURE_FILTER_LINEAR


## A slice on one frame: its "rect", and perhaps a "center" and a "pivot". Empty where the frame lacks it.
static func slice(id: String, slice_name: String, frame := 0) -> Dictionary:
	var found := {}
	for one: Dictionary in _entry(id, "sprite").get("slices", []):
		for key: Dictionary in one["keys"] if one.name == slice_name else []:
			if key.frame <= frame:
				found = key if key.rect.has_area() else {}
	return found


static func _show(node: Node, id: String, entry: Dictionary) -> void:
	if not entry.has("animations"):
		node.set(&"texture", texture(id))
		return
	node.set(&"sprite_frames", sprite_frames(id))
	if not entry.animations.is_empty():
		node.set(&"animation", entry.animations[0].name)


static func _image(entry: Dictionary) -> Texture2D:
	var image := _load(entry) as Texture2D
	return _Enlarged.new(image, entry["size"] / entry.size_in_image) if image and entry.has("size_in_image") else image


static func _cut(entry: Dictionary, image: Texture2D, frame: int) -> AtlasTexture:
	var size: Vector2 = entry["size"]
	var part: Rect2 = entry.get("trim", Rect2(Vector2.ZERO, size))
	var cut := AtlasTexture.new()
	cut.atlas = image
	# Godot takes whole pixels for a region's size.
	cut.region = Rect2(entry.frames[frame].position * size / entry.get("size_in_image", size), part.size.round())
	cut.margin = Rect2(part.position, size - cut.region.size)
	return cut


## A scaled image that measures and draws as large as its source was.
class _Enlarged extends Texture2D:
	var _image: Texture2D
	var _factor: Vector2

	func _init(image: Texture2D = null, factor := Vector2.ONE) -> void:
		_image = image
		_factor = factor

	func _get_width() -> int:
		return roundi(_image.get_width() * _factor.x)

	func _get_height() -> int:
		return roundi(_image.get_height() * _factor.y)

	func _get_rid() -> RID:
		return _image.get_rid()

	func _has_alpha() -> bool:
		return _image.has_alpha()

	func _draw(item: RID, at: Vector2, tint: Color, transpose: bool) -> void:
		_image.draw_rect(item, Rect2(at, get_size()), false, tint, transpose)

	func _draw_rect(item: RID, rect: Rect2, tile: bool, tint: Color, transpose: bool) -> void:
		if tile:
			_image.draw_rect_region(item, rect, Rect2(Vector2.ZERO, rect.size.abs() / _factor), tint, transpose, false)
		else:
			_image.draw_rect(item, rect, false, tint, transpose)

	func _draw_rect_region(item: RID, rect: Rect2, part: Rect2, tint: Color, transpose: bool, clip: bool) -> void:
		_image.draw_rect_region(item, rect, Rect2(part.position / _factor, part.size / _factor), tint, transpose, clip)


## A sound with its loop points. Of several variants, each play takes one at random unless you name one.
static func sound(id: String, variant := "") -> AudioStream:
	var all: Dictionary = _entry(id, "sound").get("variants", {})
	if all.is_empty():
		return null
	if variant != "" and not all.has(variant):
		push_error('The sound "%s" has no variant "%s". It has %s.' % [id, variant, all.keys()])
		return null
	if variant != "" or all.size() == 1:
		return _stream(all.get(variant, all.values()[0]))
	var choice := AudioStreamRandomizer.new()
	choice.playback_mode = AudioStreamRandomizer.PLAYBACK_RANDOM_NO_REPEATS
	for one: Dictionary in all.values():
		choice.add_stream(-1, _stream(one))
	return choice


## The names of a sound's variants.
static func variants(id: String) -> PackedStringArray:
	return PackedStringArray(_entry(id, "sound").get("variants", {}).keys())


static func _stream(variant: Dictionary) -> AudioStream:
	var stream := _load(variant) as AudioStream
	if stream == null or not variant.has("loop"):
		return stream
	var start: int = variant.loop[0]
	var end: int = variant.loop[1]
	var rate: float = variant.rate
	if stream is AudioStreamWAV:
		var wav := stream as AudioStreamWAV
		# The import's settings may have lowered the rate.
		var ratio := wav.mix_rate / rate
		wav.loop_mode = AudioStreamWAV.LOOP_FORWARD
		wav.loop_begin = roundi(start * ratio)
		wav.loop_end = roundi(end * ratio)
		return wav
	stream.set(&"loop", true)
	# Half a frame more, since Godot rounds down.
	stream.set(&"loop_offset", (start + 0.5) / rate)
	if end < variant.frames:
		# Only beats can end such a loop before the file does.
		stream.set(&"beat_count", 1)
		stream.set(&"bpm", 60.0 * rate / (end + 0.5))
	return stream


## An Environment that shows a sky and is lit by it.
static func environment(id: String) -> Environment:
	var entry := _entry(id, "file")
	if entry.get("format", "") != "sky":
		push_error('The asset "%s" is not a sky.' % id)
		return null
	var panorama := PanoramaSkyMaterial.new()
	panorama.panorama = _load(entry) as Texture2D
	var world := Environment.new()
	world.background_mode = Environment.BG_SKY
	world.sky = Sky.new()
	world.sky.sky_material = panorama
	# Blender and three.js have the panorama's middle along +X, and Godot along +Z.
	world.sky_rotation = Vector3(0, PI / 2, 0)
	return world


static func font(id: String) -> Font:
	return _load(_entry(id, "file")) as Font


## What Godot made of an asset's file, with nothing applied.
static func resource(id: String) -> Resource:
	var entry := info(id)
	return _load(entry.variants.values()[0] if entry.has("variants") else entry)


## The content of a file that Godot does not import, such as a map.
static func bytes(id: String) -> PackedByteArray:
	var entry := _entry(id, "file")
	if entry.is_empty() or entry.get("byte_length") == 0:
		return PackedByteArray()
	if entry.has("deflated"):
		return Marshalls.base64_to_raw(entry.deflated).decompress(entry.byte_length, FileAccess.COMPRESSION_DEFLATE)
	var path := _path(entry)
	if FileAccess.file_exists(path):
		return FileAccess.get_file_as_bytes(path)
	if ResourceLoader.exists(path):
		push_error('An export holds only what Godot imported from "%s". Load it with resource().' % id)
	else:
		push_error('"%s" is missing. Add it to the filter for non-resource files of the export.' % path)
	return PackedByteArray()


static func text(id: String) -> String:
	return bytes(id).get_string_from_utf8()


static func json(id: String) -> Variant:
	return JSON.parse_string(text(id))


static func has(id: String) -> bool:
	return _ENTRIES.has(id)


## Every id, or those of one kind: "model", "sprite", "sound" or "file".
static func ids(kind := "") -> PackedStringArray:
	var found := PackedStringArray()
	for id: String in _ENTRIES:
		if kind == "" or info(id).kind == kind:
			found.append(id)
	return found


## The ids of a group, with all that they need.
static func group(group_name: String) -> PackedStringArray:
	if not _GROUPS.has(group_name):
		push_error('There is no group "%s". There are %s.' % [group_name, _GROUPS.keys()])
	var found := {}
	var due: Array = _GROUPS.get(group_name, []).duplicate()
	while not due.is_empty():
		var id: String = due.pop_back()
		if not found.has(id):
			found[id] = true
			due.append_array(info(id).get("needs", []))
	var sorted := PackedStringArray(found.keys())
	sorted.sort()
	return sorted


## All that the script knows of an asset in the present tier, such as its "kind". Empty for an unknown id.
static func info(id: String) -> Dictionary:
	if tier != "" and not _TIERS.has(tier):
		push_error('There is no tier "%s". There are %s.' % [tier, _TIERS.keys()])
	if not _ENTRIES.has(id):
		push_error('There is no asset "%s".' % id)
	return _TIERS.get(tier, {}).get(id, _ENTRIES.get(id, {}))


static func _entry(id: String, kind: String) -> Dictionary:
	var entry := info(id)
	if entry.get("kind", kind) == kind:
		return entry
	push_error('The asset "%s" is a %s, and not a %s.' % [id, entry.kind, kind])
	return {}


## Paths start at this script, so that it can be moved together with its pack.
static func _path(entry: Dictionary) -> String:
	var own: Script = new().get_script()
	return own.resource_path.get_base_dir().path_join(entry.path).simplify_path()


static func _load(entry: Dictionary) -> Resource:
	return null if entry.is_empty() else load(_path(entry))
