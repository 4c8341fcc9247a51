extends Node3D
## An enemy of the horde on Wits. It looks on every tick, as the baseline does.

const Field := preload("field.gd")

var route := PackedVector3Array()
var changes := 0
var brain := CustomStateMachine.new()
var eyes := WitsSightSensor3D.new()
var mover := WitsMover3D.new()


class Patrol:
	extends Node
	var enemy: Node3D
	var mover: WitsMover3D
	var next := 0

	func enter_state() -> void:
		mover.speed = Field.WALK_SPEED
		mover.move_to(enemy.route[next])
		mover.arrived.connect(_on_arrived)

	func exit_state() -> void:
		mover.arrived.disconnect(_on_arrived)

	func _on_arrived() -> void:
		next = (next + 1) % enemy.route.size()
		mover.move_to(enemy.route[next])


class Chase:
	extends Node
	var fsm: CustomStateMachine
	var enemy: Node3D
	var mover: WitsMover3D

	func enter_state() -> void:
		enemy.changes += 1
		mover.speed = Field.RUN_SPEED
		mover.follow(fsm.get_value("target"))


func _init() -> void:
	eyes.position = Field.EYE
	eyes.radius = Field.SIGHT
	eyes.fov_degrees = Field.FOV_DEGREES
	eyes.state_machine = brain
	eyes.found_event = &"found"
	eyes.lost_event = &"lost"
	mover.radius = Field.BODY_RADIUS
	mover.stop_distance = Field.STOP_DISTANCE
	mover.turn_speed = 360.0
	_add_state(Patrol.new(), "Patrol", &"found", "Chase")
	_add_state(Chase.new(), "Chase", &"lost", "Patrol")
	for part: Node in [eyes, mover, brain]:
		add_child(part)


static func prepare(field: Field) -> void:
	var grid := WitsNavGrid3D.new()
	grid.bounds = Rect2(Vector2.ZERO, field.size)
	grid.cell_size = 0.5
	grid.require_floor = false
	field.add_child(grid)


func is_chasing() -> bool:
	return brain.is_in_state("Chase")


func _add_state(state: Node, title: String, event: StringName, to: String) -> void:
	var transition := WitsTransition.new()
	transition.event = event
	transition.to = to
	state.name = title
	state.enemy = self
	state.mover = mover
	state.add_child(transition)
	brain.add_child(state)
