extends "level_case.gd"
## What only a 3D level has: heights, pits, CSG and GridMaps.


func add_grid_map(rows: Array, with_shapes: bool) -> GridMap:
	var library := MeshLibrary.new()
	var names := {".": "Floor", "#": "Wall", "m": "Mud", "l": "Lava"}
	for id in names.size():
		var size := Vector3(2, 2.0 if id == 1 else 0.2, 2)
		var pose := Transform3D(Basis(), Vector3(0, 1.0 if id == 1 else -0.1, 0))
		var mesh := BoxMesh.new()
		mesh.size = size
		library.create_item(id)
		library.set_item_name(id, names.values()[id])
		library.set_item_mesh(id, mesh)
		library.set_item_mesh_transform(id, pose)
		if with_shapes:
			var shape := BoxShape3D.new()
			shape.size = size
			library.set_item_shapes(id, [shape, pose])
	var map := GridMap.new()
	map.mesh_library = library
	map.cell_center_y = false
	for z in rows.size():
		for x in rows[z].length():
			map.set_cell_item(Vector3i(x - 3, 0, z - 2), names.keys().find(rows[z][x]))
	map.position = Vector3(0.3, 0, 0)
	map.rotation.y = 0.5
	level = add(Node3D.new())
	grid = add(WitsNavGrid3D.new(), level)
	return add(map, level)


func in_map(map: GridMap, x: int, z: int) -> Vector3:
	return map.to_global(map.map_to_local(Vector3i(x - 3, 0, z - 2)))


func test_csg_that_is_not_built_yet_gets_no_warning():
	level = add(Node3D.new())
	var ground := CSGBox3D.new()
	ground.use_collision = true
	add(ground, level)
	check_equal(add(WitsNavGrid3D.new(), level)._get_warnings(), PackedStringArray())


func test_a_pit_stops_feet_but_not_eyes():
	await bake(["..__..", "..__.."])
	check_equal(grid.get_cell_type(Vector2i(5, 1)), grid.CELL_PIT)
	check(not grid.is_reachable(at(1, 1), at(5, 1)))
	check(grid.has_line_of_sight(at(1, 1), at(5, 1)))
	grid.require_floor = false
	await grid.baked
	check(grid.is_reachable(at(1, 1), at(5, 1)))


func test_a_low_step_and_a_high_beam_are_no_walls():
	build(["......"])
	add_box(Rect2(1, 0, 1, 1), level, 0, 0.2)
	add_box(Rect2(2, 0, 1, 1), level, 2, 3)
	add_box(Rect2(4, 0, 1, 1), level, 1.5, 3)
	await grid.baked
	check(grid.is_reachable(at(0.5, 0.5), at(3.5, 0.5)))
	check(not grid.is_walkable(at(4.5, 0.5)))


func test_csg_walls_and_floors_are_baked():
	level = add(Node3D.new())
	for size in [Vector3(10, 0.1, 10), Vector3(0.2, 4, 8)]:
		var box := CSGBox3D.new()
		box.size = size
		box.use_collision = true
		add(box, level)
	grid = add(WitsNavGrid3D.new(), level)
	await grid.baked
	check(not grid.has_line_of_sight(at(-3, 0), at(3, 0)))
	check_near(grid.get_walking_distance(at(-3, 0), at(3, 0)), 10.8, 0.5)
	check(grid.has_line_of_sight(at(-3, 0), at(-0.45, 0)), "one who leans on the wall is seen")
	check(grid.is_reachable(at(-3, 0), at(-0.45, 0)), "and can be reached")


func test_hollow_walls_block_wherever_their_faces_fall_among_the_cells():
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for trial in 24:
		level = add(Node3D.new())
		var is_aligned := trial < 8
		var thickness := 0.5 + trial * 0.5 if is_aligned else random.randf_range(0.05, 3.0)
		for size in [Vector3(12, 0.1, 12), Vector3(thickness, 1.5 + trial % 3 * 2, 24)]:
			var box := CSGBox3D.new()
			box.size = size
			box.use_collision = true
			add(box, level)
		var wall: Node3D = level.get_child(1)
		wall.position.x = fmod(thickness / 2, 0.5) if is_aligned else random.randf()
		wall.rotation.y = 0.0 if trial < 16 else random.randf_range(-0.5, 0.5)
		grid = add(WitsNavGrid3D.new(), level)
		await grid.baked
		check(not grid.is_reachable(at(-5, 0), at(5, 0)), "trial %d" % trial)
		for side in [-1, 1]:
			var beside := wall.to_global(Vector3(side * (thickness / 2 + 0.75), 0, 0.25))
			check(grid.is_walkable(beside), "trial %d grew" % trial)
		await ticks()
		level.free()


func test_a_grid_map_is_baked_with_or_without_collision():
	for with_shapes in [true, false]:
		var map := add_grid_map(["..#..", ". #..", "....."], with_shapes)
		await grid.baked
		check_equal(grid.get_cells(grid.CELL_WALL).size(), 2 * 16)
		check_equal(grid.get_cells(grid.CELL_FLOOR).size(), 12 * 16)
		check(not grid.is_walkable(in_map(map, 1, 1)))
		check(grid.is_reachable(in_map(map, 0, 0), in_map(map, 4, 0), 0.9))
		map.set_cell_item(Vector3i(-1, 0, 0), 1)
		grid.rebake_region(AABB(in_map(map, 2, 2), Vector3.ZERO).grow(1.5))
		await grid.baked
		check(not grid.is_reachable(in_map(map, 0, 0), in_map(map, 4, 0)))
		level.queue_free()
		await ticks()


func test_grid_map_items_are_walls_or_costly_by_name():
	var map := add_grid_map([".m.", ".l.", "..."], true)
	grid.wall_items = ["Lava"]
	grid.item_costs = {"Mud": 20}
	await grid.baked
	check(not grid.is_walkable(in_map(map, 1, 1)))
	check_equal(grid.get_cell_cost(grid.world_to_cell(in_map(map, 1, 0))), 20.0)
	check(grid.get_walking_distance(in_map(map, 0, 0), in_map(map, 2, 0)) > 8)
	grid.item_costs = {"Mud": -1}
	check_error("item_costs")
	grid.wall_items = ["Lave"]
	await ticks(3)
	check_error('no GridMap has an item "Lave"')


func test_a_grid_at_the_wrong_height_warns():
	build(["..."])
	grid.position.y = 5
	await grid.baked
	check_warning("nowhere to walk", "height")


func test_each_mover_walks_on_its_own_storey():
	build(["......"])
	build(["..#..."])
	level.position.y = 4
	var movers := [add_walker(0.5, 0.5), add_walker(0.5, 0.5)]
	movers[1].get_parent().position.y = 4
	for mover in movers:
		mover.move_to(at(5.5, 0.5))
	await ticks(120)
	check_equal(movers.map(func(m): return m.get_meta("signals")), [["arrived"], ["path_failed"]])
	check_equal(movers[1].get_parent().position.y, 4.0)


func test_a_character_body_falls_to_the_floor_as_it_walks():
	await bake(ROOMS)
	var body := add_character(2, 2)
	body.position.y = 0.5
	add_mover(body).move_to(at(5, 5))
	await ticks(45)
	check(body.is_on_floor())
