extends Node3D
## An enemy of the horde on the engine's own tools: the baseline.
##
## It is written for speed. One callback a tick serves its eyes and its state, the area keeps its
## candidates by signal, one ray query is reused, avoidance looks only nearby, and a chase plans
## again four times a second at most.

const Field := preload("field.gd")
const REPLAN_INTERVAL := 0.25

var route := PackedVector3Array()
var changes := 0
var agent := NavigationAgent3D.new()
var target: Node3D

var _states: Dictionary[StringName, State] = {&"Patrol": Patrol.new(), &"Chase": Chase.new()}
var _state: State
var _near: Array[Node3D] = []
var _ray := PhysicsRayQueryParameters3D.new()
var _space: PhysicsDirectSpaceState3D
var _least_dot := cos(deg_to_rad(Field.FOV_DEGREES / 2.0))
var _delta := 0.0
var _body := self as Node as CharacterBody3D


class State:
	extends Node
	const Body := preload("engine_enemy.gd")
	var enemy: Body

	func enter_state() -> void:
		pass

	func physics_process(_delta: float) -> void:
		pass


class Patrol:
	extends State
	var next := 0

	func enter_state() -> void:
		enemy.agent.max_speed = Field.WALK_SPEED
		enemy.agent.target_position = enemy.route[next]

	func physics_process(_delta: float) -> void:
		if enemy.target:
			enemy.change_state(&"Chase")
		elif enemy.agent.is_navigation_finished():
			next = (next + 1) % enemy.route.size()
			enemy.agent.target_position = enemy.route[next]
		enemy.steer()


class Chase:
	extends State
	var replan_in := 0.0

	func enter_state() -> void:
		enemy.changes += 1
		enemy.agent.max_speed = Field.RUN_SPEED
		replan_in = 0.0

	func physics_process(delta: float) -> void:
		replan_in -= delta
		if enemy.target == null:
			enemy.change_state(&"Patrol")
		elif replan_in <= 0.0:
			replan_in = REPLAN_INTERVAL
			enemy.agent.target_position = enemy.target.position
		enemy.steer()


func _init() -> void:
	var ball := SphereShape3D.new()
	ball.radius = Field.SIGHT
	var shape := CollisionShape3D.new()
	shape.shape = ball
	var area := Area3D.new()
	area.position = Field.EYE
	area.collision_layer = 0
	area.collision_mask = 2
	area.monitorable = false
	area.body_entered.connect(func(body: Node3D) -> void: _near.append(body))
	area.body_exited.connect(func(body: Node3D) -> void: _near.erase(body))
	area.add_child(shape)
	add_child(area)
	_ray.collision_mask = 1
	agent.radius = Field.BODY_RADIUS
	agent.target_desired_distance = Field.STOP_DISTANCE
	agent.path_desired_distance = 0.7
	agent.path_metadata_flags = 0
	agent.avoidance_enabled = true
	agent.neighbor_distance = 2.0
	agent.max_neighbors = 6
	agent.time_horizon_agents = 0.3
	agent.velocity_computed.connect(_on_velocity_computed)
	add_child(agent)
	for state: State in _states.values():
		state.enemy = self
		add_child(state)


func _ready() -> void:
	_space = get_world_3d().direct_space_state
	change_state(&"Patrol")


func _physics_process(delta: float) -> void:
	_delta = delta
	target = null if _near.is_empty() else _look()
	_state.physics_process(delta)


static func prepare(field: Field) -> void:
	var source := NavigationMeshSourceGeometryData3D.new()
	var ground := _outline(Rect2(Vector2.ZERO, field.size))
	source.add_faces([0, 1, 2, 0, 2, 3].map(func(i: int): return ground[i]), Transform3D.IDENTITY)
	for wall in field.walls:
		source.add_projected_obstruction(_outline(wall), -1.0, Field.WALL_HEIGHT + 1.0, false)
	var navmesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(navmesh, source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = navmesh
	region.position.y = -navmesh.vertices[0].y
	field.add_child(region)


func is_chasing() -> bool:
	return _state is Chase


func change_state(to: StringName) -> void:
	_state = _states[to]
	_state.enter_state()


func steer() -> void:
	if agent.is_navigation_finished():
		agent.velocity = Vector3.ZERO
		return
	var way := agent.get_next_path_position() - position
	agent.velocity = way.normalized() * agent.max_speed
	rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), TAU * _delta)


func _look() -> Node3D:
	var eye := position + Field.EYE
	var forward := -basis.z
	var seen: Node3D
	var least := Field.SIGHT
	for body in _near:
		var way := body.position - eye
		var distance := way.length()
		if distance <= least and forward.dot(way) >= _least_dot * distance:
			_ray.from = eye
			_ray.to = body.position
			if _space.intersect_ray(_ray).is_empty():
				seen = body
				least = distance
	return seen


func _on_velocity_computed(safe_velocity: Vector3) -> void:
	if _body == null:
		position += safe_velocity * _delta
		return
	var fall := 0.0 if _body.is_on_floor() else _body.velocity.y + _body.get_gravity().y * _delta
	_body.velocity = Vector3(safe_velocity.x, fall, safe_velocity.z)
	_body.move_and_slide()


static func _outline(rect: Rect2) -> PackedVector3Array:
	var a := Field.lift(rect.position)
	var b := Field.lift(rect.end)
	return [a, Vector3(b.x, 0.0, a.z), b, Vector3(a.x, 0.0, b.z)]
