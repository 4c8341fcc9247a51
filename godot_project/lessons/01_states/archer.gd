extends CharacterBody3D
## The body. It tells the brain what the player asks for, and the states decide what happens.

const ARROW := preload("arrow.tscn")

@export var speed := 5.0

var stick := Vector2.ZERO

@onready var brain: CustomStateMachine = $Brain


func _physics_process(_delta: float) -> void:
	stick = Input.get_vector("move_left", "move_right", "move_up", "move_down")
	var trigger := Input.is_action_pressed("slash")
	brain.set_value("is_moving", stick != Vector2.ZERO)
	brain.set_value("is_firing", trigger)


func turn() -> void:
	if stick:
		basis = Basis.looking_at(Vector3(stick.x, 0.0, stick.y))


func walk() -> void:
	velocity = Vector3(stick.x, 0.0, stick.y) * speed
	move_and_slide()


func shoot() -> void:
	var arrow: Node3D = ARROW.instantiate()
	arrow.transform = transform.translated(Vector3.UP)
	add_sibling(arrow)
