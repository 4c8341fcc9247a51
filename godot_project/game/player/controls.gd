extends Node
## Drives the player from keyboard, mouse and gamepad.

@onready var player: Player = get_parent()


func _physics_process(_delta: float) -> void:
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	player.heading = Vector3(stick.x, 0.0, stick.y)
	if Input.is_action_pressed(&"slash"):
		player.slash(_aim())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"dash"):
		player.dash()
	elif event.is_action_pressed(&"slash"):
		player.slash(_aim())


## The mouse aims where it points. Keys and sticks get some help.
func _aim() -> Vector3:
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		var camera := get_viewport().get_camera_3d()
		var pointer := get_viewport().get_mouse_position()
		var spot: Variant = Plane(Vector3.UP, 0.8).intersects_ray(
			camera.project_ray_origin(pointer), camera.project_ray_normal(pointer)
		)
		if spot != null:
			return spot
	var enemy: Node3D = $"../AimHelp".get_nearest_target()
	return enemy.global_position if enemy else player.global_position + player.heading
