extends CharacterBody3D
## The figure that you steer. It is in the group "player", which is all that a sensor asks of it.

@export var speed := 5.0

var _push := Vector3.ZERO


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	var direction := Vector3(stick.x, 0.0, stick.y)
	if direction:
		basis = basis.slerp(Basis.looking_at(direction), minf(16.0 * delta, 1.0)).orthonormalized()
	velocity = direction * speed + _push
	_push = _push.move_toward(Vector3.ZERO, 30.0 * delta)
	move_and_slide()


## A method of this name takes hits as a hit sensor does.
func register_hit(attacker: Node3D, _damage: float, _at: Vector3) -> void:
	_push = attacker.global_position.direction_to(global_position) * 11.0
	$Model.flash()
	$Model.play(&"hurt")
