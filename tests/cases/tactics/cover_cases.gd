extends "stage.gd"
## The threat stands at (0, 0) and the agent at (5, 3). A wall crosses x = 4 from y = -1 to 1.

var threat
var agent


func set_up():
	threat = box("CharacterBody", 0, 0, 0.6, 0.6)
	agent = box("CharacterBody", 5, 3, 0.6, 0.6)
	box("StaticBody", 4, 0, 0.5, 2)
	await ticks(2)


func find(who = agent, max_metres := INF):
	return call_static("WitsCoverPoint", "find", who, threat, max_metres * metre)


func test_the_nearest_free_point_that_really_hides_is_found():
	var open = place("WitsCoverPoint", 5, 2.5)
	var half_hidden = place("WitsCoverPoint", 5, 1.25)
	var far = place("WitsCoverPoint", 8, 0)
	var near = place("WitsCoverPoint", 5, 0)
	await set_up()
	check(not open.is_hidden_from(threat) and not half_hidden.is_hidden_from(threat))
	check(near.is_hidden_from(at(0, 0)) and not near.is_hidden_from(at(9, 0)))
	check_equal(find(), near)
	check_equal(find(agent, 2.0), null)
	check(near.claim(agent, threat))
	var other = place("Node", 5, 3)
	check(not near.claim(other, threat))
	check_equal(find(), near)
	check_equal(find(other), far)
	far.enabled = false
	check_equal(find(other), null)


func test_another_character_is_no_cover():
	place("WitsCoverPoint", 0, 5)
	box("CharacterBody", 0, 4, 3, 0.5)
	await set_up()
	check_equal(find(), null)


func test_the_agent_learns_once_that_it_is_flanked():
	var point = place("WitsCoverPoint", 5, 0)
	await set_up()
	var heard := record(point, "exposed")
	point.claim(agent, threat)
	await ticks(20)
	check_equal(heard, [])
	threat.position = at(6, -4)
	await ticks(30)
	check_equal(heard, [["exposed", agent]])
	check(point.is_exposed())


func test_a_new_claim_ends_the_former_one():
	var first = place("WitsCoverPoint", 5, 0)
	var second = place("WitsCoverPoint", 6, 0)
	await set_up()
	var heard := record(first, "released")
	first.claim(agent, threat)
	second.claim(agent, threat)
	second.release(threat)
	check_equal(heard, [["released", agent]])
	check_equal(call_static("WitsCoverPoint", "get_claimed_by", agent), second)


func test_a_claim_ends_when_either_side_goes_away():
	var point = place("WitsCoverPoint", 5, 0)
	await set_up()
	var heard := record(point, "released")
	point.claim(agent, threat)
	agent.free()
	check_equal(point.get_occupant(), null)
	await ticks()
	var other = place("Node")
	point.claim(other, threat)
	threat.free()
	await ticks(10)
	point.free()
	check_equal(heard, [["released", null], ["released", other]])


func test_points_of_another_world_are_not_found():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	place("WitsCoverPoint", 5, 0, add(viewport))
	await set_up()
	check_equal(find(), null)


func bake():
	var nav_grid = place("WitsNavGrid")
	nav_grid.require_floor = false
	nav_grid.cell_size = 0.5 * metre
	nav_grid.bounds = Rect2(Vector2(-4, -8) * metre, Vector2(20, 16) * metre)
	await until(nav_grid.is_baked, 1.0)
	return nav_grid


func test_nearest_means_the_shortest_walk_on_the_nav_grid():
	place("WitsCoverPoint", 5, 0)
	var open_side = place("WitsCoverPoint", 12, 0.5)
	var lid = box("StaticBody", 6, 1.25, 4, 0.5)
	box("StaticBody", 6, -1.25, 4, 0.5)
	box("StaticBody", 8, 0, 0.5, 3)
	await set_up()
	var nav_grid = await bake()
	check_equal(find(), open_side)
	lid.free()
	nav_grid.bake()
	await ticks(3)
	check(find() != open_side and find() != null)


func test_generated_points_surround_a_wall_and_hide_from_any_side():
	await set_up()
	var nav_grid = await bake()
	var points = call_static("WitsCoverPoint", "generate", nav_grid, 0.4 * metre)
	for point in points:
		check(point.global_position.distance_to(at(4, 0)) < 2.5 * metre)
		check(nav_grid.is_walkable(point.global_position))
	for on_grid in [false, true]:
		for point in points:
			point.use_nav_grid = on_grid
			point.occlusion_mask = 0 if on_grid else 1
		for side in [-1, 1]:
			threat.position = at(4 + 5 * side, 0)
			check(find().global_position.x * side < 4 * metre * side)


func test_generating_again_replaces_the_points():
	await set_up()
	var nav_grid = await bake()
	call_static("WitsCoverPoint", "generate", nav_grid)
	var points = call_static("WitsCoverPoint", "generate", nav_grid)
	await ticks()
	check_equal(nav_grid.get_children(), points)


func test_a_point_is_out_of_reach_before_the_bake_and_for_one_too_wide_for_the_gap():
	var point = place("WitsCoverPoint", 8, 0)
	box("StaticBody", 6, 5, 1, 8)
	box("StaticBody", 6, -5, 1, 8)
	await set_up()
	var unbaked = place("WitsNavGrid")
	check_equal(find(), null)
	unbaked.free()
	await bake()
	var mover = add(ClassDB.instantiate("WitsMover" + dimension), agent)
	for case in [[0.4, point], [1.5, null]]:
		mover.radius = case[0] * metre
		check_equal(find(), case[1])


func test_mistakes_get_one_error():
	var point = place("WitsCoverPoint", 5, 0)
	await set_up()
	check_equal(find(null), null)
	check_error("WitsCoverPoint", "agent is null")
	find(agent, NAN)
	check_error("max_distance cannot be NaN")
	check(not point.claim(agent, at(NAN, 0)))
	check_error("threat cannot be")
	point.occlusion_mask = 0
	check_equal(point._get_warnings().size(), 1)
