extends "res://lib/test_case.gd"
## Builds 3D levels with height, bakes their navmesh, and adds character bodies.

var region: NavigationRegion3D


func _enter_tree():
	start_level()


func clean_up():
	Engine.physics_ticks_per_second = 60
	Engine.time_scale = 1.0


func start_level():
	if region:
		region.free()
	region = add(NavigationRegion3D.new())


## A block whose top is at [param top], over [param rect] as seen from above.
func add_block(rect: Rect2, top: float, thickness := 8.0, type := "StaticBody3D") -> Node3D:
	var body: Node3D = ClassDB.instantiate(type)
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(rect.size.x, thickness, rect.size.y)
	body.position = Vector3(rect.get_center().x, top - thickness / 2, rect.get_center().y)
	body.add_child(collider)
	return add(body, region)


## A strip of floor 4 m wide that runs along X.
func add_strip(from: float, to: float, top: float, thickness := 8.0) -> Node3D:
	return add_block(Rect2(from, -2, to - from, 4), top, thickness)


## A slab whose top runs from one (x, y) to another.
func add_ramp(from: Vector2, to: Vector2):
	var slab := add_strip(0, from.distance_to(to), 0, 0.2)
	var middle := (from + to) / 2 + (to - from).normalized().orthogonal() * 0.1
	slab.position = Vector3(middle.x, middle.y, 0)
	slab.rotation.z = (to - from).angle()


func add_link(from: Vector3, to: Vector3) -> NavigationLink3D:
	var link := NavigationLink3D.new()
	link.start_position = from
	link.end_position = to
	return add(link, region)


func bake():
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = 1
	region.bake_navigation_mesh(false)
	await ticks(4)


## Returns the mover. Its meta "signals" lists what it has emitted.
func add_guard(feet: Vector3, settings := {}, shape: Shape3D = null) -> WitsMover3D:
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = shape if shape else CapsuleShape3D.new()
	if collider.shape is BoxShape3D:
		collider.shape.size = Vector3(0.6, 1.7, 0.6)
	else:
		collider.shape.radius = 0.4
		collider.shape.height = 1.7
	collider.position.y = 0.85
	body.collision_layer = 2
	body.collision_mask = 3
	body.position = feet
	body.add_child(collider)
	var mover := WitsMover3D.new()
	mover.radius = 0.4
	for name in settings:
		mover.set(name, settings[name])
	var signals := []
	mover.set_meta("signals", signals)
	for name in ["arrived", "path_failed", "stuck", "jumped", "landed"]:
		mover.connect(name, func(): signals.append(name))
	body.add_child(mover)
	add(body, region)
	return mover


func feet_of(mover: Node) -> Vector3:
	return mover.get_parent().global_position


func signals_of(mover: Node) -> Array:
	return mover.get_meta("signals")


## Waits for a number of physics ticks, at any tick rate.
func run_for(seconds: float):
	for i in roundi(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Gives the order, and returns whether it has ended at the goal.
func travel(mover: WitsMover3D, goal: Vector3, seconds := 20.0) -> bool:
	mover.move_to(goal)
	for i in roundi(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
		if mover.is_finished():
			break
	return mover.has_arrived() and feet_of(mover).distance_to(goal) < 0.4


func check_trip(mover: WitsMover3D, goal: Vector3, what := "", seconds := 20.0) -> bool:
	var is_there := await travel(mover, goal, seconds)
	return check(
		is_there, "%s: at %s, not %s, %s" % [what, feet_of(mover), goal, signals_of(mover)]
	)
