extends "res://lib/benchmark.gd"
## WitsMover3D on a nav grid against NavigationAgent3D with avoidance on a navigation mesh.
##
## Both sides walk and turn the same bodies among the same 200 walls. The figures are whole frames.

const SIDE := 150.0
const SPEED := 4.0
const RADIUS := 0.4
const ROUNDS := 3

var _target := Node3D.new()
var _grid := WitsNavGrid3D.new()
var _places: Array[Vector3] = []
var _clock := 0.0


## An enemy as the engine's manual builds one, with its replanning spread over half a second.
class Walker:
	extends Node3D

	var agent := NavigationAgent3D.new()
	var target: Node3D
	var places: Array[Vector3]
	var wait := randf() * 0.5

	func _ready() -> void:
		agent.radius = RADIUS
		agent.max_speed = SPEED
		agent.neighbor_distance = 2.0
		agent.avoidance_enabled = true
		agent.velocity_computed.connect(_move)
		add_child(agent)

	func _physics_process(delta: float) -> void:
		wait -= delta
		if target and wait <= 0.0:
			wait += 0.5
			agent.target_position = target.global_position
		elif not target and wait <= 0.0 and agent.is_navigation_finished():
			agent.target_position = places.pick_random()
		var way := agent.get_next_path_position() - global_position
		agent.velocity = Vector3(way.x, 0, way.z).normalized() * SPEED

	func _move(velocity: Vector3) -> void:
		if velocity != Vector3.ZERO:
			var turned := rotate_toward(rotation.y, atan2(-velocity.x, -velocity.z), 0.2)
			var moved := position + velocity * get_physics_process_delta_time()
			transform = Transform3D(Basis(Vector3.UP, turned), moved)


func _physics_process(delta: float):
	_clock += delta
	_target.position = Vector3(20, 0, 0).rotated(Vector3.UP, _clock * 0.25)


func run():
	seed(1)
	add_child(_target)
	await _build_level()
	await _compare("2,000 movers chase one target", 2000, true)
	await _compare("2,000 movers walk to their own goals", 2000, false)


func _compare(case: String, count: int, chase: bool):
	var times := [[], []]
	for turn in ROUNDS * 2:
		var crowd := Node3D.new()
		add_child(crowd)
		_clock = 0.0
		for index in count:
			var body := _new_mover(chase) if turn % 2 else _new_walker(chase)
			body.position = _places[index]
			crowd.add_child(body)
		await time_frames(70)
		times[turn % 2].append(await time_frames(60))
		var walked := 0.0
		for index in count:
			walked += crowd.get_child(index).position.distance_to(_places[index]) / count
		if walked < SPEED:
			push_error("%s: side %d walked only %.1f m" % [case, turn % 2, walked])
		crowd.free()
	report(case, median(times[0]), median(times[1]), "ms")


func _new_walker(chase: bool) -> Node3D:
	var body := Walker.new()
	body.places = _places
	body.target = _target if chase else null
	return body


func _new_mover(chase: bool) -> Node3D:
	var body := Node3D.new()
	var mover := WitsMover3D.new()
	mover.speed = SPEED
	mover.radius = RADIUS
	body.add_child(mover)
	if chase:
		mover.follow(_target)
	else:
		mover.move_to(_places.pick_random())
		mover.arrived.connect(_send_on.bind(mover))
	return body


func _send_on(mover: WitsMover3D):
	mover.move_to(_places.pick_random())


func _build_level():
	var region := NavigationRegion3D.new()
	add_child(region)
	_add_box(region, Vector3(0, -0.5, 0), Vector3(SIDE, 1, SIDE))
	for index in 200:
		var size := Vector3(6, 3, 1) if index % 2 else Vector3(1, 3, 6)
		_add_box(region, _random_place() + Vector3.UP * 1.5, size)
	region.add_child(_grid)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	region.bake_navigation_mesh(false)
	await _grid.baked
	var map := region.get_world_3d().navigation_map
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()
	):
		await get_tree().process_frame
	while _places.size() < 4000:
		_places.append(_grid.get_closest_point(_random_place(), 0.7))


func _random_place() -> Vector3:
	return Vector3(randf() - 0.5, 0, randf() - 0.5) * (SIDE - 8)


func _add_box(parent: Node, center: Vector3, size: Vector3):
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.position = center
	body.add_child(collider)
	parent.add_child(body)
