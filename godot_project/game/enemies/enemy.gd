class_name Enemy
extends Fighter
## The body of every enemy. What it does is up to the states under its Brain.

const WALL_LAYERS := 1
const TURN_SPEED := 540.0

@export var walk_speed := 2.0
@export var run_speed := 4.5

@onready var brain: CustomStateMachine = $Brain
@onready var mover: WitsMover3D = $Mover
@onready var player: Player = get_tree().get_first_node_in_group(&"player")


func walk_to(point: Vector3) -> void:
	_set_pace(walk_speed, TURN_SPEED)
	mover.move_to(point)


func run_to(point: Vector3) -> void:
	_set_pace(run_speed, TURN_SPEED)
	mover.move_to(point)


func run_after(target: Node3D) -> void:
	_set_pace(run_speed, TURN_SPEED)
	mover.follow(target)


## Moves with its eyes on the player. Call it on every tick.
func sidestep_to(point: Vector3, speed := run_speed) -> void:
	_set_pace(speed, 0.0)
	mover.move_to(point)
	face(player.global_position, 0.2)


## False once it has arrived, or has got as near as it can.
func is_on_its_way() -> bool:
	var status := mover.get_status()
	return mover.is_moving() or status in [WitsMover3D.STATUS_WAITING, WitsMover3D.STATUS_STUCK]


func distance_to_player() -> float:
	return global_position.distance_to(player.global_position)


## As far as one gets on the straight line between two points, short of any wall.
func last_clear_point(from: Vector3, to: Vector3) -> Vector3:
	var knee := Vector3.UP * 0.5
	var ray := PhysicsRayQueryParameters3D.create(from + knee, to + knee, WALL_LAYERS)
	var wall := get_world_3d().direct_space_state.intersect_ray(ray)
	return (wall.position - knee).move_toward(from, 0.7) if wall else to


func has_clear_line(from: Vector3, to: Vector3) -> bool:
	return last_clear_point(from, to) == to


func _on_hit_received(attacker: Node, damage: float, at: Vector3, direction: Vector3) -> void:
	# The sword is longer than a wall is thick.
	if attacker != player or has_clear_line(global_position, player.global_position):
		super(attacker, damage, at, direction)


func _set_pace(speed: float, turn_speed: float) -> void:
	mover.speed = speed
	mover.turn_speed = turn_speed


func _die() -> void:
	remove_from_group(&"enemies")
	super()
