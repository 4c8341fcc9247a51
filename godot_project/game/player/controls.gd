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
	elif event.is_action_pressed(&"order") and player.party.is_sent_away():
		player.party.call_back()
	elif event.is_action_pressed(&"order"):
		player.party.send_to(_pointed_ground() if event is InputEventKey else _ahead())


## The mouse aims where it points. Keys and sticks get some help.
func _aim() -> Vector3:
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		var ray := _pointer_ray()
		var chest_height := Plane(Vector3.UP, player.position.y + 0.8)
		var spot: Variant = chest_height.intersects_segment(ray.from, ray.to)
		if spot != null:
			return spot
	var enemy: Node3D = $"../AimHelp".get_nearest_target()
	return enemy.global_position if enemy else player.global_position + player.heading


func _pointed_ground() -> Vector3:
	var hit := player.get_world_3d().direct_space_state.intersect_ray(_pointer_ray())
	return hit.get("position", _ahead())


func _pointer_ray() -> PhysicsRayQueryParameters3D:
	var camera := get_viewport().get_camera_3d()
	var pointer := get_viewport().get_mouse_position()
	var far_end := camera.project_position(pointer, camera.far)
	return PhysicsRayQueryParameters3D.create(camera.project_ray_origin(pointer), far_end, 1)


func _ahead() -> Vector3:
	return player.global_position + player.forward() * 6.0
