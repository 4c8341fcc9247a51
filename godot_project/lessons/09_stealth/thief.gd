extends CharacterBody2D
## The figure that you steer.

@export var speed := 150.0


func _physics_process(delta: float) -> void:
	velocity = Input.get_vector("move_left", "move_right", "move_up", "move_down") * speed
	if velocity:
		rotation = rotate_toward(rotation, velocity.angle(), 14.0 * delta)
	move_and_slide()
