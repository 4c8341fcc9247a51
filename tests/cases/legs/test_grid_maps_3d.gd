extends "level_case.gd"
## Generated GridMaps, whose bakes are compared with what physics has.

var random := RandomNumberGenerator.new()


func add_generated() -> GridMap:
	var map := GridMap.new()
	map.mesh_library = MeshLibrary.new()
	map.cell_size = Vector3(random.randf_range(1, 3), 1, random.randf_range(1, 3))
	map.cell_center_x = random.randi() % 2
	map.cell_center_y = false
	map.cell_center_z = random.randi() % 2
	for id in 3:
		var shape := BoxShape3D.new()
		shape.size = Vector3(random.randf_range(2, 6), 0.2, random.randf_range(2, 6))
		if id == 2:
			shape.size = Vector3(random.randf_range(0.2, 3), 2, 0.3)
		var middle := Vector3(random.randf_range(-2, 2), 1.0 if id == 2 else -0.1, random.randf())
		map.mesh_library.create_item(id)
		map.mesh_library.set_item_name(id, "Item%d" % id)
		map.mesh_library.set_item_shapes(id, [shape, Transform3D(Basis(), middle)])
	for index in 14:
		paint(map, Vector3i(random.randi() % 7 - 3, 0, random.randi() % 7 - 3), index % 3)
	level = add(Node3D.new())
	level.process_mode = PROCESS_MODE_DISABLED if random.randi() % 2 else PROCESS_MODE_INHERIT
	level.rotation.y = random.randf() * TAU
	grid = add(WitsNavGrid3D.new(), level)
	return add(map, level)


func paint(map: GridMap, cell: Vector3i, item: int):
	var turn := Basis(Vector3.UP, random.randi() % 4 * PI / 2)
	map.set_cell_item(cell, item, map.get_orthogonal_index_from_basis(turn))


func overlaps(cell: Vector2i, width: float, low: float, high: float) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	query.shape.margin = 0
	query.shape.size = Vector3(width, high - low, width)
	var middle: Vector3 = grid.cell_to_world(cell) + Vector3.UP * (low + high) / 2
	query.transform = Transform3D(level.global_basis, middle)
	return not level.get_world_3d().direct_space_state.intersect_shape(query, 1).is_empty()


## It also looks well beyond the grid, where there must be nothing.
func wrong_cells() -> Array:
	var wrong := []
	for y in range(-34, 34):
		for x in range(-34, 34):
			var cell := Vector2i(x, y)
			var type: int = grid.get_cell_type(cell)
			var is_right := overlaps(cell, 0.52, 0.3, 1.7)
			if type == grid.CELL_FLOOR:
				is_right = overlaps(cell, 0.1, -0.2, 0.2) and not overlaps(cell, 0.44, 0.3, 1.7)
			elif type == grid.CELL_PIT:
				is_right = not overlaps(cell, 0.44, 0.3, 1.7) and not has_floor(cell)
			if not is_right:
				wrong.append([cell, type])
	return wrong


func has_floor(cell: Vector2i) -> bool:
	var middle: Vector3 = grid.cell_to_world(cell)
	return Array(grid.get_cell_outline(cell)).all(
		func(corner):
			var point := middle.lerp(corner, 0.1)
			var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN)
			return not level.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	)


func test_any_centring_and_item_size_agrees_with_physics():
	random.seed = 5
	for trial in 8:
		var map := add_generated()
		grid.bake_cells_per_tick = 400 * (trial % 2)
		await grid.baked
		check(grid.get_cells(grid.CELL_FLOOR).size() > 50)
		check_equal(wrong_cells(), [], "trial %d" % trial)
		var cell := Vector3i(3, 0, random.randi() % 7 - 3)
		paint(map, cell, trial % 3)
		grid.rebake_region(AABB(map.to_global(map.map_to_local(cell)), Vector3.ZERO).grow(7))
		await grid.baked
		await until(func(): return not grid.is_baking(), 2)
		check_equal(wrong_cells(), [], "trial %d after an edit" % trial)
		await ticks()
		level.free()


func test_a_changed_item_costs_no_more_on_a_large_map():
	var costs := []
	for side in [8, 150]:
		random.seed = 1
		var map := add_generated()
		map.collision_layer = 0
		for x in side:
			for z in side:
				map.set_cell_item(Vector3i(x, 0, z), 0)
		grid.collision_mask = 0
		grid.cell_size = 2
		await grid.baked
		costs.append(INF)
		for turn in 10:
			map.set_cell_item(Vector3i(4, 0, 4), turn % 3)
			var middle := map.to_global(map.map_to_local(Vector3i(4, 0, 4)))
			var start := Time.get_ticks_usec()
			grid.rebake_region(AABB(middle, Vector3.ONE))
			costs[-1] = minf(costs[-1], Time.get_ticks_usec() - start)
		await ticks()
		level.free()
	check(costs[1] < 3 * costs[0] + 100, "microseconds: %s" % [costs])
