extends "level_case.gd"
## Baking from physics bodies. test_nav_grid_2d.gd runs the same in 2D.


func test_cells_are_walls_exactly_where_the_bodies_are():
	await bake(ROOMS)
	var wrong := 0
	for y in 16:
		for x in 26:
			var is_wall: bool = ROOMS[y >> 1][x >> 1] == "#"
			var expected: int = grid.CELL_WALL if is_wall else grid.CELL_FLOOR
			wrong += int(grid.get_cell_type(Vector2i(x, y)) != expected)
	check_equal(wrong, 0)
	check_equal(grid.get_cells(grid.CELL_WALL).size(), 4 * "".join(ROOMS).count("#"))
	check_equal(grid.world_to_cell(at(2.2, 3.7)), Vector2i(4, 7))
	check_near(grid.cell_to_world(Vector2i(4, 7)), at(2.25, 3.75))
	check_near(grid.get_cell_outline(Vector2i(4, 7))[0], at(2, 3.5))


func test_a_path_is_taut_and_keeps_its_radius_from_walls():
	await bake(ROOMS)
	var path = grid.get_point_path(at(2, 2), at(10, 2), 0.4 * unit)
	check_equal([path[0], path[-1]], [at(2, 2), at(10, 2)])
	var room := INF
	for leg in path.size() - 1:
		for i in 50:
			room = minf(room, room_at(ROOMS, spot(path[leg].lerp(path[leg + 1], i / 50.0))))
	check(room > 0.375, "it comes within %s of a wall" % room)
	var taut := sqrt(20) + 1 + sqrt(13)
	check_near(grid.get_walking_distance(at(2, 2), at(10, 2)) / unit, taut + 0.25, 0.25)
	check(grid.is_reachable(at(2, 2), at(10, 2), unit), "the door is two wide")
	check(not grid.is_reachable(at(2.5, 2.5), at(10, 2.5), 1.1 * unit))


func test_a_sealed_goal_gives_nothing_or_the_nearest_place():
	await bake(["#######", "#...#.#", "#...#.#", "#######"])
	check(grid.get_point_path(at(1.5, 1.5), at(5.5, 1.7)).is_empty())
	check_equal(grid.get_walking_distance(at(1.5, 1.5), at(5.5, 1.7)), INF)
	check_near(grid.get_point_path(at(1.5, 1.5), at(5.5, 1.7), 0, true)[-1], at(3.75, 1.75))
	check_near(grid.get_closest_point(at(4.3, 1.7)), at(3.75, 1.75))
	check_equal(grid.get_closest_point(at(2.1, 1.7)), at(2.1, 1.7))


func test_walls_block_sight():
	await bake(ROOMS)
	check(not grid.has_line_of_sight(at(2, 2), at(10, 2)))
	check(grid.has_line_of_sight(at(2, 5), at(10, 4.5)))
	check(not grid.has_line_of_sight(at(6.5, 2), at(10, 2)), "from inside a wall")


func test_cut_off_areas_are_listed_largest_first():
	await bake(["##########", "#..#.#...#", "##########"])
	var areas: Array = grid.get_unreachable_areas(at(1.5, 1.5))
	check_equal([areas[-2].size(), areas[-1].size()], [12, 4])
	check(Vector2i(8, 2) in areas[-1])
	check_equal(areas.size(), 2 if is_3d else 3, "2D has ground around the walls too:")


func test_bodies_that_move_are_not_baked():
	build(ROOMS)
	for i in 20:
		add_character(6.5, 5)
	var behind_them := add_box(Rect2(6, 4, 0.5, 0.5))
	await grid.baked
	check(grid.is_walkable(at(6.6, 5.1)))
	check(not grid.is_walkable(behind_them.position))


func test_the_mask_picks_the_bodies():
	build(ROOMS)
	add_box(Rect2(6, 4, 1, 2)).collision_layer = 4
	await grid.baked
	check(not grid.is_reachable(at(2, 2), at(10, 2)))
	grid.collision_mask = 3
	await grid.baked
	check(grid.is_reachable(at(2, 2), at(10, 2)))


func test_a_rebake_reads_only_its_region_and_sees_a_deferred_change():
	build(ROOMS)
	var door := add_box(Rect2(6, 4, 1, 2))
	await grid.baked
	add_box(Rect2(1, 1, 1, 1))
	door.get_child(0).set_deferred("disabled", true)
	grid.rebake_region(region(Rect2(6, 4, 1, 2)))
	await grid.baked
	check(grid.is_reachable(at(3, 3), at(10, 2)))
	check(grid.is_walkable(at(1.5, 1.5)))
	grid.bake()
	check(not grid.is_walkable(at(1.5, 1.5)), "bake() reads at once")


func test_a_moved_scaled_and_rotated_level_is_followed():
	await bake(ROOMS)
	level.position = at(-40, -17)
	level.rotation = Vector3(0, 0.7, 0) if is_3d else 0.7
	level.scale *= 2
	await grid.baked
	check_equal(grid.get_cells(grid.CELL_WALL).size(), 4 * "".join(ROOMS).count("#"))
	var mover := add_walker(0, 0)
	mover.get_parent().position = level.to_global(at(2, 2))
	mover.move_to(level.to_global(at(10, 2)))
	var room := INF
	for i in 330:
		await ticks()
		room = minf(room, room_at(ROOMS, spot(level.to_local(mover.get_parent().position))))
	check(mover.has_arrived())
	check(room > 0.18, "it came within %s of a wall" % room)


func test_bounds_and_sources_choose_the_ground():
	build(ROOMS)
	grid.reparent(add_marker(0, 0))
	grid.sources = [level]
	await grid.baked
	check(grid.is_walkable(at(10, 2)))
	grid.bounds = Rect2(0, 0, 6 * unit, 8 * unit)
	await grid.baked
	check(grid.is_walkable(at(2, 2)) and not grid.is_walkable(at(10, 2)))


func test_without_auto_bake_it_waits_to_be_told():
	build(ROOMS)
	grid.auto_bake = false
	await ticks(5)
	check(not grid.is_baked())
	check(grid.get_cells(grid.CELL_WALL).is_empty())
	check(not grid.is_walkable(at(2, 2)))
	check_error("not baked yet")
	grid.bake()
	check(grid.is_walkable(at(2, 2)))


func test_a_mover_uses_the_grid_that_it_is_given_until_that_is_freed():
	await bake(ROOMS)
	var small: Node = add(make("WitsNavGrid"), level)
	small.bounds = Rect2(0, 0, 6 * unit, 8 * unit)
	var mover := add_walker(2, 2)
	mover.nav_grid = small
	mover.move_to(at(10, 2))
	await until_status(mover, mover.STATUS_NO_PATH)
	small.free()
	check_equal(mover.nav_grid, null)
	await until_status(mover, mover.STATUS_ARRIVED)


func test_a_saved_scene_keeps_the_sources_and_a_movers_grid():
	await bake(ROOMS)
	grid.sources = [level]
	var mover := add_mover(add_marker(2, 2, level))
	mover.nav_grid = grid
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	var copy: Node = add(scene.instantiate())
	var copied_grid := copy.get_child(-2)
	check_equal(copied_grid.sources, [^".."])
	check_equal(copy.get_child(-1).get_child(0).nav_grid, copied_grid)
	check_equal(copy.get_child(-1).get_child(0).radius, 0.4 * unit)


func test_a_level_that_cannot_be_baked_says_why():
	var lone := make("WitsNavGrid")
	lone.bake()
	check_error("outside the tree")
	add(lone)
	check(lone._get_warnings()[0].contains("finds no"))
	await ticks(4)
	check_error("finds no")
	lone.bounds = Rect2(0, 0, 1e8, 1e8)
	lone.bake()
	await ticks(4)
	check_error("the most is")
	lone.sources = ["Nowhere"]
	await ticks(4)
	check_error('no node "Nowhere"')
	check(not lone.is_baked())


func test_bad_input_gets_one_error_and_changes_nothing():
	await bake(ROOMS)
	for value in [0.0, -1.0, NAN, INF]:
		grid.cell_size = value
		check_error("cell_size")
	grid.sources = [level, 3]
	check_error("sources[1]")
	grid.collision_mask = 1 << 40
	check_error("collision_mask")
	grid.bounds = Rect2(0, 0, NAN, 1)
	check_error("bounds")
	grid.rebake_region(region(Rect2(NAN, 0, INF, 1)))
	check_error("region")
	check(grid.get_point_path(at(NAN, 0), at(INF, 0)).is_empty())
	check_error("from cannot be")
	check(not grid.is_reachable(at(2, 2), at(3, 3), -1))
	check_error("radius")
	grid.get_cells(7)
	check_error("cell_type")
	check_equal(grid.get_cell_type(Vector2i.MIN), grid.CELL_PIT)
	check(not grid.is_reachable(at(2, 2), at(1e7, -1e7), 1e5))
	grid.rebake_region(region(Rect2(-1e7, -1e7, 2e7, 2e7)))
	grid.rebake_region(region(Rect2(1e7, 1e7, -5, -5)))
	await ticks(3)
	check(grid.is_reachable(at(2, 2), at(10, 2)))
	check(grid._get_warnings().is_empty())
