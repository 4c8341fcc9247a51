extends "res://lib/test_case.gd"
## Opens lessons as the game does, and plays them with nothing but keys and the mouse.

var lesson:
	get:
		return get_tree().current_scene

var _held := {}


func _init():
	# A trimmed engine has none, and each lesson shows its code.
	lacks("CodeHighlighter")


func _exit_tree():
	for code in _held.keys():
		key(code, false)
	Input.flush_buffered_events()
	if lesson:
		lesson.queue_free()


func open(folder: String):
	await open_scene("res://lessons/%s/lesson.tscn" % folder)


func open_scene(path: String):
	get_tree().change_scene_to_file(path)
	await ticks(5)


func node(path: String):
	return lesson.get_node(path)


func status() -> String:
	return node("Frame/%Status").text


func key(code: Key, pressed := true):
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	if pressed:
		_held[code] = true
	else:
		_held.erase(code)


func tap(code: Key, times := 1):
	for i in times:
		key(code)
		await ticks()
		key(code, false)
		await ticks(2)


## Presses the left button at the first point, moves through the others, and lets go.
func drag(points: Array):
	_move(points[0], 0)
	_button(points[0], true)
	for point in points.slice(1):
		_move(point, MOUSE_BUTTON_MASK_LEFT)
	_button(points[-1], false)
	await ticks(3)


## Clicks a point of the screen, a point of the 3D world, or the middle of a control.
func click(what):
	if what is Vector3:
		what = get_viewport().get_camera_3d().unproject_position(what)
	await drag([what.get_global_rect().get_center() if what is Control else what])


## Steers a 2D or 3D body through points of the floor with WASD, or until [param stop] holds.
func walk(body, points: Array, stop := func(): return false):
	var tolerance: float = body.speed / 30.0
	for point: Vector2 in points:
		var steer := func():
			var at = body.position
			var way: Vector2 = point - (at if at is Vector2 else Vector2(at.x, at.z))
			var keys := {KEY_D: way.x, KEY_A: -way.x, KEY_S: way.y, KEY_W: -way.y}
			for code in keys:
				var down: bool = keys[code] > tolerance and not stop.call()
				if down != _held.has(code):
					key(code, down)
			return _held.is_empty()
		await until(steer, 10.0, "walking to %s" % point)
	await ticks(3)


func _move(point: Vector2, mask: int):
	var event := InputEventMouseMotion.new()
	event.position = point
	event.button_mask = mask
	get_viewport().push_input(event, true)


func _button(point: Vector2, pressed: bool):
	var event := InputEventMouseButton.new()
	event.position = point
	event.button_index = MOUSE_BUTTON_LEFT
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if pressed else 0
	event.pressed = pressed
	get_viewport().push_input(event, true)
