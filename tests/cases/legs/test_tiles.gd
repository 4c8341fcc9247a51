extends "level_case.gd"
## Baking from tile maps.

## The characters of a map, in the order of the atlas: floor, collision, custom wall, mud, road.
const TILES := ".#wmr"


func _init():
	is_3d = false


func make_tile_set(shape := TileSet.TILE_SHAPE_SQUARE) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_shape = shape
	tiles.tile_size = Vector2i(64 if shape == TileSet.TILE_SHAPE_ISOMETRIC else 32, 32)
	tiles.add_physics_layer()
	for index in 2:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(index, ["wall", "cost"][index])
		tiles.set_custom_data_layer_type(index, [TYPE_BOOL, TYPE_FLOAT][index])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(80, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas, 0)
	for index in TILES.length():
		atlas.create_tile(Vector2i(index, 0))
	var wall := atlas.get_tile_data(Vector2i(1, 0), 0)
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(0, 0, [Vector2(-16, -16), Vector2(16, -16), Vector2(0, 16)])
	atlas.get_tile_data(Vector2i(2, 0), 0).set_custom_data("wall", true)
	atlas.get_tile_data(Vector2i(3, 0), 0).set_custom_data("cost", 9.0)
	atlas.get_tile_data(Vector2i(4, 0), 0).set_custom_data("cost", 0.2)
	return tiles


func add_layer(rows: Array, tiles := make_tile_set(), first := Vector2i.ZERO) -> TileMapLayer:
	if not is_instance_valid(level):
		level = add(Node2D.new())
		grid = add(WitsNavGrid2D.new(), level)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in TILES:
				layer.set_cell(first + Vector2i(x, y), 0, Vector2i(TILES.find(rows[y][x]), 0))
	return add(layer, level)


func center(layer: Node2D, cell: Vector2i) -> Vector2:
	return layer.to_global(layer.map_to_local(cell))


## The cells that share an edge with those reached, as the engine itself sees them.
func flood(layer: TileMapLayer, from: Vector2i) -> Dictionary:
	var reached := {from: true}
	var waiting := [from]
	while waiting:
		for next in layer.get_surrounding_cells(waiting.pop_back()):
			if layer.get_cell_atlas_coords(next) == Vector2i.ZERO and next not in reached:
				reached[next] = true
				waiting.append(next)
	return reached


func test_every_shape_and_layout_agrees_with_the_engine():
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for kind in 4 * 6 * 2:
		var tiles := make_tile_set(kind % 4)
		tiles.tile_layout = (kind >> 2) % 6
		tiles.tile_offset_axis = int(kind >= 24)
		var rows := []
		for y in 9:
			rows.append("".join(range(9).map(func(_x): return "..#"[random.randi() % 3])))
		rows[4][4] = "."
		var layer := add_layer(rows, tiles, Vector2i(-5, -3))
		level.transform = Transform2D(0.6, Vector2(1.5, -2), 0, Vector2(-300, 70))
		grid.require_floor = true
		grid.bake()
		var start := Vector2i(-1, 1)
		var reached := flood(layer, start)
		var wrong := 0
		for cell in layer.get_used_cells():
			var point := center(layer, cell)
			wrong += int(grid.cell_to_world(cell).distance_to(point) > 0.01)
			wrong += int(grid.is_reachable(center(layer, start), point) != (cell in reached))
			point = layer.map_to_local(cell) + Vector2.from_angle(random.randf() * TAU) * 17
			if tiles.tile_shape != TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE:
				wrong += int(
					grid.world_to_cell(layer.to_global(point)) != layer.local_to_map(point)
				)
		check_equal(wrong, 0, "kind %d" % kind)
		var cut_off := 0
		for area in grid.get_unreachable_areas(center(layer, start)):
			cut_off += area.size()
		check_equal(cut_off + reached.size(), "".join(rows).count("."), "kind %d" % kind)
		level.free()


func test_a_mover_stays_on_the_floor_of_every_shape():
	for shape in 4:
		var layer := add_layer(ROOMS, make_tile_set(shape), Vector2i(-6, -4))
		var body := add_marker(0, 0, level)
		body.position = center(layer, Vector2i(-4, -2))
		var mover := add_mover(body)
		mover.move_to(center(layer, Vector2i(4, -2)))
		var in_wall := 0
		for i in 400:
			await ticks()
			in_wall += layer.get_cell_atlas_coords(layer.local_to_map(body.position)).x
		check_equal([in_wall, mover.get_meta("signals")], [0, ["arrived"]], "shape %d" % shape)
		level.free()


func test_walls_on_any_layer_count_wherever_that_layer_lies():
	add_layer([".....", ".....", "....."], make_tile_set(), Vector2i(-2, -2))
	add_layer(["#"], make_tile_set(), Vector2i(-1, -1))
	add_layer(["#"]).position = Vector2(32, -64)
	var large := add_layer(["#"], make_tile_set(), Vector2i(1, 0))
	large.scale *= 2
	add_layer(["#"]).enabled = false
	await grid.baked
	var walls: Array = grid.get_cells(grid.CELL_WALL).map(func(cell): return [cell.x, cell.y])
	check_equal(walls, [[1, -2], [-1, -1], [2, 0], [3, 0], [2, 1], [3, 1]])


func test_walls_come_from_collision_custom_data_or_missing_floor():
	add_layer([".#w ."])
	var types := func(): return range(5).map(func(x): return grid.get_cell_type(Vector2i(x, 0)))
	await grid.baked
	check_equal(types.call(), [0, 2, 0, 0, 0])
	grid.wall_data = "wall"
	grid.require_floor = true
	grid.collision_mask = 2
	await grid.baked
	check_equal(types.call(), [0, 0, 2, 1, 0])


func test_paths_and_movers_avoid_mud_and_take_a_road_that_weighs_less_than_one():
	add_layer(["....m....", "....m....", ".........", "rrrrrrrrr"])
	grid.cost_data = "cost"
	await grid.baked
	check_equal([grid.get_cell_cost(Vector2i(4, 0)), grid.get_cell_cost(Vector2i.ZERO)], [9.0, 1.0])
	var path: PackedVector2Array = grid.get_point_path(at(0.5, 0.5), at(8.5, 0.5))
	check(Array(path).any(func(point): return spot(point).y > 3), "the path is %s" % path)
	var mover := add_walker(0.5, 0.5)
	mover.move_to(at(8.5, 0.5))
	await until(func(): return place_of(mover).x > 4.5, 5)
	check(place_of(mover).y > 3)
	await until_status(mover, mover.STATUS_ARRIVED)


func test_the_older_tile_map_is_read_with_all_its_layers():
	level = add(TileMap.new())
	level.tile_set = make_tile_set()
	level.add_layer(1)
	for x in range(-2, 3):
		level.set_cell(0, Vector2i(x, -1), 0, Vector2i.ZERO)
	level.set_cell(1, Vector2i(0, -1), 0, Vector2i(1, 0))
	grid = add(WitsNavGrid2D.new(), level)
	await grid.baked
	check_equal(grid.get_cells(grid.CELL_WALL), [Vector2i(0, -1)])
	check_equal(grid.get_cells(grid.CELL_FLOOR).size(), 4)


func test_a_door_of_tiles_or_a_body_opens_with_a_rebake():
	var layer := add_layer(["..#...."])
	var door := add_box(Rect2(4.2, 0, 0.2, 1))
	await grid.baked
	check_equal(grid.get_cells(grid.CELL_WALL), [Vector2i(2, 0), Vector2i(4, 0)])
	layer.erase_cell(Vector2i(2, 0))
	door.free()
	grid.rebake_region(region(Rect2(2, 0, 3, 1)))
	check(grid.is_reachable(at(0.5, 0.5), at(6.5, 0.5)))


func test_a_hundred_thousand_step_corridor_has_a_path():
	var rows := []
	for y in 401:
		var wall := "#".repeat(499)
		rows.append([".".repeat(500), wall + ".", ".".repeat(500), "." + wall][y % 4])
	add_layer(rows).collision_enabled = false
	var tiles: TileSet = level.get_child(1).tile_set
	tiles.get_source(0).get_tile_data(Vector2i(1, 0), 0).set_custom_data("wall", true)
	grid.wall_data = "wall"
	grid.bake()
	check_near(grid.get_walking_distance(at(0.5, 0.5), at(499.5, 400.5)) / unit, 100700.0, 300)
	level.free()


func test_wrong_custom_data_and_stray_tiles_are_named():
	var layer := add_layer([".m"])
	grid.cost_data = "price"
	check(grid._get_warnings()[0].contains("price"))
	grid.bake()
	check_error('custom data layer "price"', "cost_data")
	grid.cost_data = "cost"
	layer.get_cell_tile_data(Vector2i(1, 0)).set_custom_data("cost", -2.0)
	grid.bake()
	check_error('"cost" is -2')
	layer.set_cell(Vector2i(30000, 30000), 0, Vector2i.ZERO)
	grid.bake()
	check_error("30001 x 30001", "stray tiles")


func test_a_large_tile_blocks_every_cell_that_its_collision_covers():
	var tiles := make_tile_set()
	var house: TileData = tiles.get_source(0).get_tile_data(Vector2i(1, 0), 0)
	var corners := [Vector2(-16, -16), Vector2(80, -16), Vector2(80, 17), Vector2(-16, 17)]
	house.set_collision_polygon_points(0, 0, corners)
	var layer := add_layer([".....", ".....", ".....", ".....", "....."], tiles)
	for flags in 8:
		layer.set_cell(Vector2i(2, 2), 0, Vector2i(1, 0), flags << 12)
		await ticks(4)
		grid.bake()
		var query := PhysicsPointQueryParameters2D.new()
		for cell in layer.get_used_cells():
			query.position = center(layer, cell)
			grid.rebake_region(Rect2(query.position, Vector2.ONE))
			var is_solid := layer.get_world_2d().direct_space_state.intersect_point(query) != []
			check_equal(grid.is_walkable(query.position), not is_solid, "%d %s" % [flags, cell])


func test_a_rebake_takes_in_tiles_beyond_the_old_edge():
	var layer := add_layer(["..."])
	await grid.baked
	layer.set_cell(Vector2i(3, 0), 0, Vector2i.ZERO)
	grid.rebake_region(region(Rect2(3, 0, 1, 1)))
	check(grid.is_reachable(at(0.5, 0.5), at(3.5, 0.5)))


func test_a_parallax_backdrop_is_no_part_of_the_level():
	var backdrop := add_layer(["##"])
	backdrop.scale *= 4
	backdrop.collision_enabled = false
	backdrop.reparent(add(Parallax2D.new(), level))
	add_layer(["#.#"])
	await grid.baked
	check_equal(grid.get_cells(grid.CELL_FLOOR), [Vector2i(1, 0)])
