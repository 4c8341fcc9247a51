extends "level_case.gd"
## A level that sails and turns, and in 3D also rolls. test_moving_level_2d.gd runs the same in 2D.

var time := 0.0
var is_sailing := false


func _physics_process(delta):
	if is_sailing:
		time += delta
		level.position = at(9 * time, -4 * time)
		level.rotation = Vector3(0.2 * sin(time), time, 0.1) if is_3d else time
		if is_3d:
			level.position.y = 3 * sin(time)


## A body that no rebake is told of gives away any bake that happens.
func set_sail():
	await bake(ROOMS)
	add_box(Rect2(11, 6, 1, 1))
	is_sailing = true
	await ticks(40)


func on_deck(x: float, y: float):
	return level.to_global(at(x, y))


func add_sailor(x: float, y: float) -> Node:
	return add_mover(add_marker(x, y, level))


## Checks that the movers get to [param goal] without touching a wall or leaving the floor.
func check_walk(movers: Array, goal: Vector2, slack := 0.4):
	var room := INF
	var height := 0.0
	for tick in 300:
		await ticks()
		for mover in movers:
			var place = mover.get_parent().position
			room = minf(room, room_at(ROOMS, spot(place)))
			height = maxf(height, absf(place.y) if is_3d else 0.0)
	check(room > 0.35 and height < 0.01, "room %s, height %s" % [room, height])
	for mover in movers:
		check_near(spot(mover.get_parent().position), goal, slack)
	check(grid.is_walkable(on_deck(11.5, 6.5)), "it was not baked again")


func test_questions_follow_the_level_at_once():
	await set_sail()
	level.position += at(50, 0)
	check(grid.is_walkable(on_deck(2, 2)) and not grid.is_walkable(on_deck(6.5, 2)))
	check_equal(grid.world_to_cell(on_deck(2.2, 3.7)), Vector2i(4, 7))
	check_near(grid.cell_to_world(Vector2i(4, 7)), on_deck(2.25, 3.75), 0.01)
	check_near(grid.get_cell_outline(Vector2i(4, 7))[0], on_deck(2, 3.5), 0.01)
	check_near(grid.get_closest_point(on_deck(6.2, 1.7)), on_deck(5.75, 1.75), 0.01)
	check(not grid.has_line_of_sight(on_deck(2, 2), on_deck(10, 2)))
	var path = grid.get_point_path(on_deck(2, 2), on_deck(10, 2))
	check_near(path[-1], on_deck(10, 2), 0.01)
	check_near(grid.get_walking_distance(on_deck(2, 2), on_deck(10, 2)) / unit, 9.3, 0.3)
	var door := range(8, 12).map(func(y): return Vector2i(12, y))
	check(grid.would_block(door, on_deck(2, 2), on_deck(10, 2)))
	check(not grid.would_block(door, on_deck(2, 2), on_deck(4, 5)))


func test_a_point_to_walk_to_moves_with_the_level():
	await set_sail()
	var mover := add_sailor(2, 2)
	mover.move_to(on_deck(10, 2))
	await ticks(10)
	check_near(mover.get_current_path()[-1], on_deck(10, 2), 0.5 * unit)
	await check_walk([mover], Vector2(10, 2), 0.6)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_crowd_follows_a_target_across_the_deck():
	await set_sail()
	var target := add_marker(9.5, 3.5, level)
	var movers := range(25).map(func(i): return add_sailor(1.6 + i % 5 * 0.8, 1.6 + i * 0.18))
	for mover in movers:
		mover.follow(target)
	await check_walk(movers, Vector2(9.5, 3.5), 4.5)


func test_the_goal_of_a_flow_field_moves_with_the_level():
	await set_sail()
	var field := WitsFlowField.new()
	field.grid = grid
	field.set_goals([on_deck(10, 2)])
	await ticks(30)
	check(field.get_cost(on_deck(10.1, 2.1)) < 2)
	var way = field.call("get_direction_3d" if is_3d else "get_direction_2d", on_deck(8, 2))
	check(way.dot(on_deck(8, 2).direction_to(on_deck(10, 2))) > 0.9)
	var mover := add_sailor(2, 2)
	mover.follow_flow_field(field)
	await check_walk([mover], Vector2(10, 2))


func test_the_walls_that_block_a_sensor_move_with_the_level():
	await set_sail()
	var sensor := make("WitsSightSensor")
	sensor.occlusion_grid = grid
	sensor.radius = 20 * unit
	sensor.fov_degrees = 360
	add(sensor, add_marker(2, 2, level))
	var targets := [add_marker(10, 2, level), add_marker(4, 5, level)]
	for target in targets:
		target.add_to_group(sensor.target_group)
	await ticks(30)
	check_equal(sensor.get_targets(), [targets[1]])


func test_the_drawn_cells_move_with_the_level():
	await set_sail()
	var corners := Array(WitsDebugDraw._outline_grid(grid, on_deck(6, 4)).walls)
	check(corners.size() > 100)
	var is_off := func(corner): return room_at(ROOMS, spot(level.to_local(corner))) > 0.01
	check_equal(corners.filter(is_off), [])


func test_a_level_is_baked_and_edited_under_way():
	for cells_per_tick in [0, 100]:
		build(ROOMS)
		grid.bake_cells_per_tick = cells_per_tick
		is_sailing = true
		await grid.baked
		var walls: int = 4 * "".join(ROOMS).count("#")
		check_equal(grid.get_cells(grid.CELL_WALL).size(), walls)
		await ticks(20)
		var door := add_box(Rect2(6, 4, 1, 2))
		grid.rebake_region(level.global_transform * region(Rect2(6, 4, 1, 2)))
		await grid.baked
		check_equal(grid.get_cells(grid.CELL_WALL).size(), walls + 8)
		door.queue_free()
		grid.bake()
		await grid.baked
		check_equal(grid.get_cells(grid.CELL_WALL).size(), walls)
		await ticks()
		is_sailing = false
		level.free()


func test_a_level_that_comes_to_rest_says_baked_without_a_bake():
	await set_sail()
	is_sailing = false
	await grid.baked
	check(grid.is_walkable(on_deck(11.5, 6.5)) and not grid.is_walkable(on_deck(6.5, 2)))


func test_a_grid_that_moves_without_its_level_bakes_again():
	await bake(ROOMS)
	for parent in [level, self]:
		grid.reparent(parent)
		await ticks(4)
		grid.position += at(3, 0)
		check(not grid.is_walkable(at(6.5, 2)), "the walls stay where they are")
		await grid.baked
		check_equal(grid.world_to_cell(grid.position + at(0.1, 0.1)), Vector2i.ZERO)
		check(not grid.is_walkable(at(6.5, 2)))
