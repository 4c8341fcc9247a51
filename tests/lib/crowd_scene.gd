extends Node
## A scene that crowds find hard, in 2D or 3D, walked by Wits' movers or by the engine's agents.
##
## Lengths are in metres, and a metre is 16 pixels in 2D.

enum Ground { GRID, NAVMESH }

const NAMES: Array[String] = ["corridor", "one-way door", "two-way door", "circle", "one point"]
const SPEED := 4.0
const RADIUS := 0.5
const FLOOR := Rect2(-34, -20, 68, 40)

var is_3d := false
var has_bodies := true
var uses_agents := false
var ground := Ground.NAVMESH

var bodies: Array[Node] = []
var movers: Array[Node] = []
## The results of [method walk].
var arrivals := 0
var reversed_share := 0.0
var closest_share := INF

var _goals: Array[Vector2] = []
var _agents: Array[Node] = []
## One who is this near to its goal counts as there.
var _near := 1.0
var _map: RID
var _random := RandomNumberGenerator.new()


func build(scene_name: String, random_seed := 1):
	_random.seed = random_seed
	var walls: Array[Rect2] = []
	if scene_name not in ["circle", "one point"]:
		var length := 16.0 if scene_name == "corridor" else 1.0
		walls = [Rect2(-length / 2, -20, length, 19), Rect2(-length / 2, 1, length, 19)]
	await build_level(walls)
	match scene_name:
		"circle":
			for index in 40:
				var at := Vector2(14, 0).rotated(index * TAU / 40)
				send(at, -at)
		"one point":
			# Two hundred who stand close fill a circle of 8 m.
			_near = 10.0
			for index in 200:
				send(Vector2(floori(index / 20.0) - 20, index % 20 - 9.5) * 1.5, Vector2(10, 0))
		"one-way door":
			_send_across(-1, 24)
		_:
			_send_across(-1, 12)
			_send_across(1, 12)


func build_level(walls: Array[Rect2]):
	var level: Node = NavigationRegion3D.new() if is_3d else NavigationRegion2D.new()
	if ground == Ground.GRID:
		level.free()
		level = Node3D.new() if is_3d else Node2D.new()
	add_child(level)
	for wall in walls:
		level.add_child(new_box("StaticBody", wall))
	if is_3d:
		var slab := new_box("StaticBody", FLOOR)
		slab.position.y = -1
		level.add_child(slab)
	if ground == Ground.NAVMESH:
		return await _bake_navmesh(level)
	var grid: Node = WitsNavGrid3D.new() if is_3d else WitsNavGrid2D.new()
	if not is_3d:
		grid.bounds = Rect2(FLOOR.position * unit(), FLOOR.size * unit())
	level.add_child(grid)
	await grid.baked


## A body of the given class, 2 m high, that covers [param area].
func new_box(type: String, area: Rect2) -> Node:
	var body := _new(type)
	var collider := _new("CollisionShape")
	collider.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	collider.shape.size = lift(area.size, 2.0)
	body.position = lift(area.get_center(), 1.0)
	body.add_child(collider)
	return body


## Adds a character without legs.
func add_body(at: Vector2) -> Node:
	var body := _new("CharacterBody" if has_bodies else "Node")
	body.position = lift(at)
	if has_bodies:
		var collider := _new("CollisionShape")
		collider.shape = CapsuleShape3D.new() if is_3d else CircleShape2D.new()
		collider.shape.radius = RADIUS * unit()
		collider.position = lift(Vector2.ZERO, 1.0)
		body.add_child(collider)
		if not is_3d:
			body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	add_child(body)
	return body


func add_mover(at: Vector2) -> Node:
	var mover := _new("WitsMover")
	mover.speed = SPEED * unit()
	mover.radius = RADIUS * unit()
	add_body(at).add_child(mover)
	movers.append(mover)
	return mover


func send(from: Vector2, to: Vector2):
	from += Vector2(_random.randf(), _random.randf()) * 0.1
	_goals.append(to)
	if uses_agents:
		bodies.append(add_body(from))
		_add_agent(bodies[-1], to)
	else:
		bodies.append(add_mover(from).get_parent())
		movers[-1].move_to(lift(to))


## Returns the seconds until all who were sent have got there, or [param limit].
func walk(limit: float) -> float:
	var places := bodies.map(place_of)
	var steps := bodies.map(func(_body): return Vector2.ZERO)
	var there := {}
	var least := SPEED / 60 * 0.05
	var counts := Vector2.ZERO
	var ticks := 0
	while there.size() < bodies.size() and ticks < limit * 60:
		await get_tree().process_frame
		ticks += 1
		for index in bodies.size():
			var step: Vector2 = place_of(bodies[index]) - places[index]
			if step.length() > least:
				var is_reversed: bool = steps[index].length() > least and step.dot(steps[index]) < 0
				counts += Vector2(1, int(is_reversed))
			places[index] += step
			steps[index] = step
			if places[index].distance_to(_goals[index]) < _near:
				there[index] = true
		_measure_overlap(places, ticks)
	arrivals = there.size()
	reversed_share = counts.y / maxf(counts.x, 1)
	return ticks / 60.0


func unit() -> float:
	return 1.0 if is_3d else 16.0


func lift(at: Vector2, height := 0.0) -> Variant:
	if is_3d:
		return Vector3(at.x, height, at.y)
	return at * unit()


func place_of(body: Node) -> Vector2:
	return Vector2(body.position.x, body.position.z) if is_3d else body.position / unit()


func _physics_process(_delta: float):
	for agent in _agents:
		var way = agent.get_next_path_position() - agent.get_parent().global_position
		if is_3d:
			way.y = 0
		var speed := 0.0 if agent.is_navigation_finished() else SPEED * unit()
		agent.velocity = way.normalized() * speed


## Each tick looks at a tenth of them, since pairs are many.
func _measure_overlap(places: Array, tick: int):
	for index in range(tick % 10, places.size(), 10):
		var place: Vector2 = places[index]
		for other in index:
			closest_share = minf(closest_share, place.distance_to(places[other]) / (RADIUS * 2))


func _send_across(side: float, count: int):
	for index in count:
		var row := floori(index / 4.0)
		var across := index % 4 - 1.5
		var goal := Vector2(-side * (30 - 2.5 * row), across * 3)
		send(Vector2(side * (12 + 1.5 * row), across * 1.5), goal)


## An agent as the engine's manual sets one up.
func _add_agent(body: Node, goal: Vector2):
	var agent := _new("NavigationAgent")
	agent.radius = RADIUS * unit()
	agent.max_speed = SPEED * unit()
	agent.path_desired_distance = unit()
	agent.target_desired_distance = 0.75 * unit()
	agent.avoidance_enabled = true
	agent.velocity_computed.connect(_move.bind(body))
	body.add_child(agent)
	agent.target_position = lift(goal)
	_agents.append(agent)


func _move(velocity: Variant, body: Node):
	if has_bodies:
		body.velocity = velocity
		body.move_and_slide()
	elif velocity:
		# The engine's avoidance knows no walls, and would take a plain node through them.
		var server: Object = NavigationServer3D if is_3d else NavigationServer2D
		var place = server.map_get_closest_point(_map, body.position + velocity / 60.0)
		body.position = Vector3(place.x, 0, place.z) if is_3d else place


func _bake_navmesh(region: Node):
	var server: Object = NavigationServer3D if is_3d else NavigationServer2D
	if is_3d:
		var mesh := NavigationMesh.new()
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		region.navigation_mesh = mesh
		region.bake_navigation_mesh(false)
	else:
		var polygon := NavigationPolygon.new()
		var corners := [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
		polygon.add_outline(corners.map(func(it): return lift(FLOOR.position + FLOOR.size * it)))
		polygon.agent_radius = RADIUS * unit()
		region.navigation_polygon = polygon
		region.bake_navigation_polygon(false)
	_map = region.get_navigation_map()
	while (
		server.map_get_iteration_id(_map) == 0
		or server.map_get_closest_point_owner(_map, lift(Vector2.ZERO)) != region.get_rid()
	):
		await get_tree().process_frame


func _new(type: String) -> Node:
	return ClassDB.instantiate(type + ("3D" if is_3d else "2D"))
