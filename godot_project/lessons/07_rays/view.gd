extends Node
## Draws the ray as far as it gets, and names what stopped it.

const Pen := preload("../common/pen.gd")

@export var sensor: WitsRaySensor3D
@export var hero: Node3D


func _physics_process(_delta: float) -> void:
	var eye := sensor.global_position
	var aim := hero.global_position + Vector3.UP
	var ray := PhysicsRayQueryParameters3D.create(eye, aim, sensor.occlusion_mask)
	var hit := sensor.get_world_3d().direct_space_state.intersect_ray(ray)
	var end: Vector3 = hit.get("position", aim)
	%Zone.wall_mask = sensor.occlusion_mask
	$Ray.trace([eye, end], Pen.CREAM if hit else Pen.RED)
	$Rest.trace([end, aim], Color(Pen.CREAM, 0.25))
	$Spot.position = end
	if hit:
		%Frame.show_status("The ray stops at %s: not seen" % hit.collider.name)
	else:
		%Frame.show_status("The ray gets through: seen")
