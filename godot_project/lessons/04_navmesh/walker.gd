extends CharacterBody3D
## Walks to wherever you click. Its mover finds the level's navigation mesh by itself.

@export var camera: Camera3D

@onready var mover: WitsMover3D = $Mover


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		walk_to_pixel(click.position)


func walk_to_pixel(pixel: Vector2) -> void:
	var from := camera.project_ray_origin(pixel)
	var way := camera.project_ray_normal(pixel)
	var ray := PhysicsRayQueryParameters3D.new()
	ray.from = from
	ray.to = from + way * camera.far
	ray.exclude = [get_rid()]
	var space := get_world_3d().direct_space_state
	var hit := space.intersect_ray(ray)
	if hit:
		mover.move_to(hit.position)
