extends RayCast3D
## Flies straight, and hands its hit to whatever it strikes.

@export var speed := 17.0
@export var damage := 10.0
@export var reach := 16.0

var shooter: Node3D


func _physics_process(delta: float) -> void:
	var step := speed * delta
	target_position = Vector3.FORWARD * step
	force_raycast_update()
	reach -= step
	if reach <= 0.0 or (is_colliding() and _strike(get_collider())):
		queue_free()
	translate_object_local(target_position)


## Returns whether the arrow stops here. It flies on through a player who is dashing.
func _strike(collider: Object) -> bool:
	var receiver := WitsHitSensor3D.find_receiver(collider)
	if receiver == null:
		return true
	var attacker := shooter if is_instance_valid(shooter) else null
	return receiver.register_hit(attacker, damage, get_collision_point())
