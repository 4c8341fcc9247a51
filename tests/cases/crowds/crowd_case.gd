extends "res://lib/test_case.gd"
## Avoidance with real bodies. Each test runs in 2D and in 3D. Lengths are in metres.

const CrowdScene := preload("res://lib/crowd_scene.gd")

var is_3d := false


func test_two_crowds_of_bodies_pass_in_a_corridor():
	await _check_flows("corridor", CrowdScene.Ground.GRID, 32)


func test_two_crowds_of_bodies_pass_in_a_corridor_whose_mesh_is_not_exact():
	await _check_flows("corridor", CrowdScene.Ground.NAVMESH, 40)


func test_two_crowds_of_bodies_share_a_door_on_a_navigation_mesh():
	await _check_flows("two-way door", CrowdScene.Ground.NAVMESH, 28)


func test_plain_nodes_stream_through_a_door_on_a_navigation_mesh():
	await _check_flows("one-way door", CrowdScene.Ground.NAVMESH, 15.8, false)


func test_a_crowd_that_gathers_behind_a_gate_leaves_no_tail_in_it():
	var scene := await _open_ground([Rect2(-0.5, -20, 1, 19), Rect2(-0.5, 1, 1, 19)])
	var arrivals := []
	for index in 30:
		var mover := scene.add_mover(Vector2(-6 - floori(index / 6.0), index % 6 - 2.5) * 1.4)
		mover.move_to(scene.lift(Vector2(5, 0)))
		mover.arrived.connect(func(): arrivals.append(scene.place_of(mover.get_parent())))
	await until(func(): return arrivals.size() == 30, 22, "all have arrived")
	check_equal(arrivals.filter(func(at): return at.x < 1), [])


func test_a_body_takes_another_door_when_a_crate_plugs_the_near_one():
	var walls: Array[Rect2] = [
		Rect2(-0.5, -20, 1, 19), Rect2(-0.5, 1, 1, 7), Rect2(-0.5, 10, 1, 10)
	]
	for ground in CrowdScene.Ground.values():
		var scene := await _open_ground(walls, ground)
		var crate: Node = scene.new_box("RigidBody", Rect2(-0.5, -0.7, 1, 1.4))
		crate.freeze = true
		scene.add_child(crate)
		var mover := scene.add_mover(Vector2(-6, 0))
		mover.stuck.connect(func(): check(false, "it is stuck"))
		mover.move_to(scene.lift(Vector2(6, 0)))
		await until(mover.has_arrived, 10)
		scene.free()


func test_a_mover_on_a_flow_field_takes_another_door_when_a_guard_holds_the_near_one():
	var scene := await _open_ground(
		[Rect2(-0.5, -20, 1, 19), Rect2(-0.5, 1, 1, 7), Rect2(-0.5, 10, 1, 10)]
	)
	scene.add_mover(Vector2.ZERO).hold()
	var field := WitsFlowField.new()
	field.set_goal(scene.lift(Vector2(6, 0)))
	var mover := scene.add_mover(Vector2(-6, 0))
	mover.follow_flow_field(field)
	await until(mover.has_arrived, 10)
	check_near(scene.place_of(mover.get_parent()), Vector2(6, 0), 0.6)


func test_plain_nodes_swap_sides_without_sinking_into_each_other():
	await _check_flows("circle", CrowdScene.Ground.NAVMESH, 15, false)


func test_bodies_from_one_side_close_round_their_target():
	var scene := await _open_ground()
	var target := scene.add_body(Vector2.ZERO)
	for index in 8:
		var mover := scene.add_mover(Vector2(index % 3 - 10, floori(index / 3.0) - 1) * 1.3)
		mover.stop_distance = 1.5 * scene.unit()
		mover.follow(target)
	var in_reach := func(): return scene.movers.filter(func(it): return it.has_arrived()).size()
	await until(func(): return in_reach.call() >= 7, 10, "seven in reach")


func test_a_guard_that_makes_way_leaves_a_door_and_goes_back():
	var scene := await _open_ground([Rect2(-0.5, -20, 1, 20), Rect2(-0.5, 2, 1, 18)])
	var guard := scene.add_mover(Vector2(0, 1))
	guard.makes_way = true
	var signals := []
	guard.arrived.connect(signals.append.bind("arrived"))
	guard.finished.connect(signals.append)
	var walker := scene.add_mover(Vector2(-6, 1))
	walker.move_to(scene.lift(Vector2(6, 1)))
	await until(walker.has_arrived, 6)
	await ticks(240)
	check_near(scene.place_of(guard.get_parent()), Vector2(0, 1), 0.1)
	check_near(guard.get_parent().velocity, scene.lift(Vector2.ZERO))
	check_equal(guard.get_status(), guard.STATUS_IDLE)
	check_equal(signals, [])


func test_a_guard_that_holds_does_not_make_way():
	var scene := await _open_ground([Rect2(-0.5, -20, 1, 20), Rect2(-0.5, 2, 1, 18)])
	var guard := scene.add_mover(Vector2(0, 1))
	guard.makes_way = true
	guard.hold()
	var walker := scene.add_mover(Vector2(-6, 1))
	walker.move_to(scene.lift(Vector2(6, 1)))
	await until(func(): return walker.get_status() == walker.STATUS_STUCK, 8)
	check_near(scene.place_of(guard.get_parent()), Vector2(0, 1), 0.05)


func test_a_body_goes_round_bodies_that_were_not_baked():
	var scene := await _open_ground()
	var types := ["RigidBody", "CharacterBody", "StaticBody"]
	for index in types.size():
		var crate: Node = scene.new_box(types[index], Rect2(-1, index * 8 - 9, 2, 2))
		if types[index] == "RigidBody":
			crate.freeze = true
		scene.add_child(crate)
		scene.send(Vector2(-6, index * 8 - 8), Vector2(6, index * 8 - 8))
	check(await scene.walk(10) < 4.5, "%d got there" % scene.arrivals)


func test_a_body_ignores_a_body_that_it_does_not_collide_with():
	var scene := await _open_ground()
	scene.add_body(Vector2.ZERO).collision_layer = 2
	check(await _widest_swerve(scene) < 0.01)


func test_a_plain_node_goes_round_a_navigation_obstacle_while_its_avoidance_is_on():
	var scene := await _open_ground()
	scene.has_bodies = false
	var obstacle: Node = NavigationObstacle3D.new() if is_3d else NavigationObstacle2D.new()
	obstacle.radius = 2 * scene.unit()
	scene.add_child(obstacle)
	check_near(await _widest_swerve(scene), 2.7, 0.25, "round its radius")
	obstacle.radius = 0
	var corners := [Vector2(-1, -3), Vector2(1, -3), Vector2(1, 3), Vector2(-1, 3)]
	obstacle.vertices = corners.map(scene.lift)
	check_near(await _widest_swerve(scene), 3.8, 0.35, "round its vertices")
	obstacle.avoidance_enabled = false
	check(await _widest_swerve(scene) < 0.01, "with its avoidance off")


func test_a_mover_minds_only_the_obstacles_in_its_avoidance_mask():
	var scene := await _open_ground()
	var obstacle: Node = NavigationObstacle3D.new() if is_3d else NavigationObstacle2D.new()
	obstacle.radius = 2 * scene.unit()
	obstacle.avoidance_layers = 2
	scene.add_child(obstacle)
	check(await _widest_swerve(scene) < 0.01, "on another layer")
	check_near(await _widest_swerve(scene, 3), 2.7, 0.25, "in its mask")


func test_plain_nodes_pass_in_a_corridor_without_sinking_into_each_other():
	await _check_flows("corridor", CrowdScene.Ground.NAVMESH, 32, false)


func test_obstacles_may_be_freed_while_a_mover_goes_round_them():
	var scene := await _open_ground()
	var crate := scene.add_body(Vector2.ZERO)
	var obstacle: Node = NavigationObstacle3D.new() if is_3d else NavigationObstacle2D.new()
	obstacle.radius = 2 * scene.unit()
	crate.add_child(obstacle)
	var mover := scene.add_mover(Vector2(-6, 0))
	mover.move_to(scene.lift(Vector2(6, 0)))
	await ticks(30)
	crate.free()
	await until(mover.has_arrived, 3)


func test_a_follower_gets_to_a_target_that_is_an_obstacle():
	var scene := await _open_ground()
	var player := scene.add_body(Vector2.ZERO)
	var obstacle: Node = NavigationObstacle3D.new() if is_3d else NavigationObstacle2D.new()
	obstacle.radius = 2 * scene.unit()
	player.add_child(obstacle)
	var mover := scene.add_mover(Vector2(-6, 0))
	mover.follow(player)
	await until(mover.has_arrived, 3)
	check_near(scene.place_of(mover.get_parent()), Vector2(-1, 0), 0.1)


func _open_ground(walls: Array[Rect2] = [], ground := CrowdScene.Ground.GRID) -> CrowdScene:
	var scene: CrowdScene = add(CrowdScene.new())
	scene.is_3d = is_3d
	scene.ground = ground
	await scene.build_level(walls)
	return scene


## How far from the straight line a new mover gets on its way across the middle.
func _widest_swerve(scene: CrowdScene, avoidance_mask := 1) -> float:
	var mover := scene.add_mover(Vector2(-8, 0))
	mover.avoidance_mask = avoidance_mask
	mover.move_to(scene.lift(Vector2(8, 0)))
	var widest := 0.0
	for tick in 330:
		await ticks()
		widest = maxf(widest, absf(scene.place_of(mover.get_parent()).y))
	check(mover.has_arrived(), "it has not arrived")
	mover.get_parent().free()
	return widest


func _check_flows(scene_name: String, ground: int, limit: float, has_bodies := true):
	var scene: CrowdScene = add(CrowdScene.new())
	scene.is_3d = is_3d
	scene.ground = ground as CrowdScene.Ground
	scene.has_bodies = has_bodies
	await scene.build(scene_name)
	await scene.walk(limit)
	check_equal(scene.arrivals, scene.bodies.size(), "arrivals")
	check(scene.reversed_share < 0.05, "%.2f of the steps are reversed" % scene.reversed_share)
	check(scene.closest_share > 0.8, "two came within %.2f m" % scene.closest_share)
