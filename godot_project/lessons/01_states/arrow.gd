extends RayCast3D
## Flies straight, sticks in what it meets, and goes after a while.

const SPEED := 18.0


func _physics_process(delta: float) -> void:
	if not is_colliding():
		position -= basis.z * SPEED * delta
