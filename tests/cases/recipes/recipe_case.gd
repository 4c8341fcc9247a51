extends "../lessons/lesson_case.gd"
## Opens recipes, and plays them with nothing but keys and the mouse.

const RECIPES := "res://addons/wits/recipes"


func _init():
	# Unlike the lessons, the recipes show no code, and run on a trimmed engine too.
	pass


func open(folder: String):
	await open_scene("%s/%s/%s.tscn" % [RECIPES, folder, folder])


func status() -> String:
	return node("Hud/%Status").text


## The text that ended the game, or nothing while it goes on.
func ending() -> String:
	return node("Hud/%Banner").text.get_slice("\n", 0)


func group(title: String) -> Array:
	return get_tree().get_nodes_in_group(title)


## Clicks a point of the screen or of the 3D world, with keys such as "shift" held.
func click_with(button: MouseButton, point, held := []):
	if point is Vector3:
		point = get_viewport().get_camera_3d().unproject_position(point)
	for pressed in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = point
		event.button_index = button
		event.pressed = pressed
		for modifier in held:
			event.set(modifier + "_pressed", true)
		get_viewport().push_input(event, true)
	await ticks(3)


## Steers a 2D body through points with WASD, or until the game ends.
func steer(body: Node2D, points: Array):
	for point: Vector2 in points:
		var press := func():
			var way := point - body.position
			var keys := {KEY_D: way.x, KEY_A: -way.x, KEY_S: way.y, KEY_W: -way.y}
			var moving := false
			for code in keys:
				var down: bool = keys[code] > 5.0 and not ending()
				moving = moving or down
				if down != _held.has(code):
					key(code, down)
			return not moving
		await until(press, 15.0, "walking to %s" % point)
