@tool
extends "../lib/test_case.gd"
## The base of the tests that run inside the editor.

static var _scene_count := 0

var _held_keys := 0


func clean_up():
	EditorInterface.stop_playing_scene()
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await frames(1)


func frames(count := 3):
	for i in count:
		await get_tree().process_frame


## Saves [param scene] to a new file, frees it, and returns the root that the editor opened.
func open_new(scene: Node) -> Node:
	return await open(store(scene))


## Saves [param scene] to a new file, frees it, and returns the file's path.
func store(scene: Node) -> String:
	for node in scene.find_children("*", "", true, false):
		if node.owner == null:
			node.owner = scene
	var packed := PackedScene.new()
	packed.pack(scene)
	scene.free()
	_scene_count += 1
	var path := "res://editor/scene_%d.tscn" % _scene_count
	ResourceSaver.save(packed, path)
	return path


func open(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	await frames()
	return EditorInterface.get_edited_scene_root()


func select(node: Node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(6)


## The undo history of the open scene.
func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	var id := manager.get_object_history_id(EditorInterface.get_edited_scene_root())
	return manager.get_history_undo_redo(id)


## The first node of the editor whose script is [param file] of the addon's editor folder.
func find_part(file: String, under: Node = get_tree().root) -> Node:
	for node in under.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script and script.resource_path == "res://addons/wits/editor/" + file:
			return node
	return null


func middle_of(control: Control) -> Vector2:
	return control.get_global_transform() * (control.size / 2.0)


## [param keys] are held meanwhile, such as [code]KEY_MASK_SHIFT[/code].
func click(at: Vector2, button := MOUSE_BUTTON_LEFT, keys := 0):
	_held_keys = keys
	await drag(at, at, button)
	_held_keys = 0


func double_click(at: Vector2):
	await click(at)
	_press_mouse(at, MOUSE_BUTTON_LEFT, true, true)
	await frames(1)
	_press_mouse(at, MOUSE_BUTTON_LEFT, false)
	await frames(6)


## Saves a picture of the editor, or of one control, when it has a window and `--shots=FOLDER`.
func shot(title: String, control: Control = null):
	var folder := preload("../lib/files.gd").argument("shots")
	if folder.is_empty() or DisplayServer.get_name() == "headless":
		return
	await frames()
	RenderingServer.force_draw()
	var picture := get_tree().root.get_texture().get_image()
	if control:
		picture = picture.get_region(control.get_global_rect())
	picture.save_png(folder.path_join(title + ".png"))


## Presses, moves and lets go through the editor's window, as a mouse does.
func drag(from: Vector2, to: Vector2, button := MOUSE_BUTTON_LEFT):
	_move_mouse(from, Vector2.ZERO, 0)
	_press_mouse(from, button, true)
	await frames(1)
	if from != to:
		for along in [0.5, 1.0]:
			_move_mouse(from.lerp(to, along), (to - from) / 2.0, 1 << (button - 1))
			await frames(1)
	_press_mouse(to, button, false)
	await frames(6)


## Presses a key, such as [code]KEY_Z | KEY_MASK_CTRL[/code].
func press(keys: int):
	for is_down in [true, false]:
		var event := InputEventKey.new()
		event.keycode = (keys & KEY_CODE_MASK) as Key
		event.ctrl_pressed = keys & KEY_MASK_CTRL
		event.shift_pressed = keys & KEY_MASK_SHIFT
		event.pressed = is_down
		get_tree().root.push_input(event)
	await frames(6)


func _move_mouse(to: Vector2, by: Vector2, mask: int):
	var event := InputEventMouseMotion.new()
	event.position = to
	event.global_position = to
	event.relative = by
	event.button_mask = mask
	get_tree().root.push_input(event)


func _press_mouse(at: Vector2, button: MouseButton, is_down: bool, is_double := false):
	var event := InputEventMouseButton.new()
	event.position = at
	event.global_position = at
	event.button_index = button
	event.double_click = is_double
	event.shift_pressed = _held_keys & KEY_MASK_SHIFT
	event.button_mask = 1 << (button - 1) if is_down else 0
	event.pressed = is_down
	get_tree().root.push_input(event)
