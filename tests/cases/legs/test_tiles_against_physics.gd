extends "level_case.gd"
## Generated tile levels, whose bakes are compared with what physics has.

const SIZE := 7
const KINDS := 6

var random := RandomNumberGenerator.new()


class Scripted:
	extends TileMapLayer

	func _use_tile_data_runtime_update(cell):
		return (cell.x + cell.y) % 2 == 0

	func _tile_data_runtime_update(cell, data):
		data.set_collision_polygons_count(0, int(cell.x % 2 == 0))
		if cell.x % 2 == 0:
			data.set_collision_polygon_points(0, 0, [Vector2(-9, 2), Vector2(8, -6), Vector2(3, 7)])


func _init():
	is_3d = false
	random.seed = 11


func make_tiles(count: int, shape := TileSet.TILE_SHAPE_SQUARE) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_shape = shape
	tiles.tile_size = Vector2i(64 if shape == TileSet.TILE_SHAPE_ISOMETRIC else 32, 32)
	for source in 2:
		var atlas := TileSetAtlasSource.new()
		var image := Image.create(16 * count, 16, false, Image.FORMAT_L8)
		atlas.texture = ImageTexture.create_from_image(image)
		tiles.add_source(atlas, source)
		for index in count:
			atlas.create_tile(Vector2i(index, 0))
	return tiles


func data_of(tiles: TileSet, index: int, alternative := 0) -> TileData:
	return tiles.get_source(0).get_tile_data(Vector2i(index, 0), alternative)


func collide(data: TileData, points: Array):
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, data.get_collision_polygons_count(0) - 1, points)


func corners(rect: Rect2) -> Array:
	var far := rect.end
	return [rect.position, Vector2(far.x, rect.position.y), far, Vector2(rect.position.x, far.y)]


## A concave polygon around a point near the tile's centre.
func star(size: float) -> Array:
	var middle := Vector2(random.randf_range(-6, 6), random.randf_range(-6, 6))
	var corner := func(i): return Vector2.from_angle(i * TAU / 6) * random.randf_range(0.3, 1)
	return range(6).map(func(i): return middle + corner.call(i) * size)


## A digit is a tile of source 0, and `s` is one of source 1.
func add_layer(rows: Array, tiles: TileSet, layer := TileMapLayer.new()) -> TileMapLayer:
	if not is_instance_valid(level):
		level = add(Node2D.new())
		grid = add(WitsNavGrid2D.new(), level)
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), int(rows[y][x] == "s"), Vector2i(int(rows[y][x]), 0))
	return add(layer, level)


func add_generated(shape: int, layer := TileMapLayer.new()) -> TileMapLayer:
	var tiles := make_tiles(KINDS, shape)
	tiles.tile_layout = random.randi() % 6
	tiles.tile_offset_axis = random.randi() % 2
	tiles.add_physics_layer()
	for index in KINDS:
		tiles.get_source(0).create_alternative_tile(Vector2i(index, 0))
		for alternative in 2 if index > 1 else 0:
			collide(data_of(tiles, index, alternative), star(40 if index == 2 else 12))
	data_of(tiles, 1).add_collision_polygon(0)
	# The engine merges the polygons of a quadrant, and is not exact where they overlap.
	layer.physics_quadrant_size = 1
	add_layer([], tiles, layer)
	for index in SIZE * SIZE:
		paint(layer, Vector2i(index % SIZE - 3, int(index / float(SIZE)) - 2))
	level.transform = Transform2D(random.randf() * TAU, Vector2(300, -70))
	return layer


func paint(layer: TileMapLayer, cell: Vector2i):
	var alternative := random.randi() % 2 | (random.randi() % 8) << 12
	layer.set_cell(cell, 0, Vector2i(random.randi() % KINDS, 0), alternative)


func test_a_map_of_any_layout_has_floor_only_on_its_rows_and_columns():
	for shape in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		for index in 12:
			var tiles := make_tiles(1, shape)
			tiles.tile_layout = index % 6
			tiles.tile_offset_axis = int(index >= 6)
			tiles.add_physics_layer()
			var layer := add_layer(["000000", "00 000", "000000", "000000", "000000"], tiles)
			await grid.baked
			var floors := Array(grid.get_cells(grid.CELL_FLOOR))
			check_equal(floors.size(), 30, "layout %d" % index)
			check(floors.all(layer.get_used_rect().has_point))
			await ticks()
			level.free()


func overlaps(cell: Vector2i, share: float) -> bool:
	var middle: Vector2 = grid.cell_to_world(cell)
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = ConvexPolygonShape2D.new()
	query.shape.points = Array(grid.get_cell_outline(cell)).map(
		func(p): return (p - middle) * share
	)
	query.transform.origin = middle
	return not level.get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty()


## The floor cells that something reaches into, and the walls that nothing touches.
func wrong_cells() -> Array:
	var floors: Array = grid.get_cells(grid.CELL_FLOOR)
	var walls: Array = grid.get_cells(grid.CELL_WALL)
	check(floors.size() > 20 and walls.size() > 20, "the level has both")
	return (
		floors.filter(func(cell): return overlaps(cell, 0.93))
		+ walls.filter(func(cell): return not overlaps(cell, 0.99))
	)


func types(count: int) -> Array:
	return range(count).map(func(x): return grid.get_cell_type(Vector2i(x, 0)))


func test_small_cells_are_walls_exactly_where_physics_has_collision():
	for trial in 16:
		var layer := Scripted.new() if trial >= 12 else TileMapLayer.new()
		add_generated(trial % 4, layer)
		add_box(Rect2(0.2, 0.3, 0.3, 0.2))
		grid.cells_per_tile = 2 + trial % 3
		grid.bake_cells_per_tick = 0 if trial % 5 else 150
		await grid.baked
		check_equal(wrong_cells(), [], "trial %d" % trial)
		for edit in 4:
			var cell: Vector2i = layer.get_used_cells()[random.randi() % (SIZE * SIZE)]
			paint(layer, cell)
			grid.rebake_region(
				Rect2(layer.to_global(layer.map_to_local(cell)), Vector2.ZERO).grow(47)
			)
		await grid.baked
		check_equal(wrong_cells(), [], "trial %d after edits" % trial)
		await ticks()
		level.free()


func test_a_script_opens_and_closes_whole_tiles():
	var tiles := make_tiles(2)
	tiles.add_physics_layer()
	collide(data_of(tiles, 1), corners(Rect2(-16, -16, 33, 32)))
	add_layer(["00000", "01010", "00000"], tiles, Scripted.new()).position.y = -32
	grid.bake()
	var walls := [Vector2i(0, 0), Vector2i(2, 0), Vector2i(4, 0)]
	walls += walls.map(func(cell): return cell + Vector2i(0, 2))
	check_equal(grid.get_cells(grid.CELL_WALL), walls)
	level.get_child(1).set_cell(Vector2i(1, 0), 0, Vector2i(1, 0))
	level.get_child(1).set_cell(Vector2i(2, 1), 0, Vector2i(1, 0))
	await grid.baked
	check(not grid.is_walkable(Vector2(80, 16)), "a wall that the script leaves alone")
	check(grid.is_walkable(Vector2(112, 16)), "the cell whose rim it reaches into")


func test_empty_polygons_and_deleted_tiles_are_no_walls():
	var tiles := make_tiles(4)
	tiles.add_physics_layer()
	data_of(tiles, 1).add_collision_polygon(0)
	for index in [2, 3]:
		collide(data_of(tiles, index), corners(Rect2(-16, -16, 32, 32)))
	var layer := add_layer(["012300"], tiles)
	layer.set_cell(Vector2i(4, 0), 0, Vector2i.ZERO, 5)
	tiles.get_source(0).remove_tile(Vector2i(3, 0))
	grid.require_floor = true
	await grid.baked
	check_equal(types(6), [0, 0, 2, 1, 1, 0])


func test_one_way_collision_is_a_wall_unless_it_is_left_out():
	var tiles := make_tiles(2)
	tiles.add_physics_layer()
	collide(data_of(tiles, 1), corners(Rect2(-16, -16, 32, 32)))
	data_of(tiles, 1).set_collision_polygon_one_way(0, 0, true)
	add_layer(["01000"], tiles)
	var body := add_box(Rect2(2, 0, 2, 1))
	body.get_child(0).one_way_collision = true
	for copy in 20:
		body.add_child(body.get_child(0).duplicate())
	var solid: CollisionShape2D = add(CollisionShape2D.new(), body)
	solid.shape = CircleShape2D.new()
	solid.position.x = 16
	await grid.baked
	check_equal(types(5), [0, 2, 2, 2, 0])
	grid.one_way_walls = false
	await grid.baked
	check_equal(types(5), [0, 0, 0, 2, 0])


func test_thin_walls_get_a_warning_until_the_cells_are_smaller():
	var tiles := make_tiles(3)
	tiles.add_physics_layer()
	collide(data_of(tiles, 1), corners(Rect2(-16, -16, 32, 4)))
	collide(data_of(tiles, 2), corners(Rect2(-16, 12, 32, 4)))
	add_layer(["01110", "02220"], tiles)
	await grid.baked
	check_warning("57% of the open ground", "cells_per_tile")
	grid.cells_per_tile = 4
	await grid.baked
	check(grid.is_reachable(at(0.5, 1), at(4.5, 1), 20))
	check_equal(grid.get_cells(grid.CELL_WALL).size(), 2 * 12)
	check_equal(grid.get_cells(grid.CELL_FLOOR).size(), 160 - 2 * 12)


func test_a_level_without_physics_warns_until_its_walls_are_named():
	var tiles := make_tiles(1)
	add_layer(["0s00"], tiles)
	add_layer(["  0"], tiles).name = "Rocks"
	await grid.baked
	check_warning("no wall", "wall_layers")
	grid.wall_layers = ["Rocks"]
	await grid.baked
	check_equal(types(4), [0, 0, 2, 0])
	grid.wall_sources = [1]
	await grid.baked
	check_equal(types(4), [0, 2, 2, 0])


func test_only_navigation_polygons_are_floor_when_they_are_required():
	var tiles := make_tiles(3)
	tiles.add_navigation_layer()
	for index in [1, 2]:
		var mesh := NavigationPolygon.new()
		mesh.vertices = corners(Rect2(-16, -16, 32.0 / index, 32))
		mesh.add_polygon([0, 1, 2, 3])
		data_of(tiles, index).set_navigation_polygon(0, mesh)
	var layer := add_layer(["10 122"], tiles)
	layer.set_cell(Vector2i(5, 0), 0, Vector2i(2, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	add_layer(["   0"], tiles)
	grid.require_navigation = true
	await grid.baked
	check_equal(types(6), [0, 2, 1, 0, 0, 0])
	grid.cells_per_tile = 2
	await grid.baked
	check_equal(types(12), [0, 0, 2, 2, 1, 1, 0, 0, 0, 2, 2, 0])


func test_a_rebake_takes_in_a_new_layer_and_lets_go_of_an_old_one():
	var tiles := make_tiles(1)
	add_layer(["0000"], tiles)
	grid.wall_sources = [1]
	await grid.baked
	var rocks := add_layer([" s"], tiles)
	grid.rebake_region(region(Rect2(1, 0, 1, 1)))
	check_equal(types(4), [0, 2, 0, 0])
	rocks.reparent(self)
	grid.rebake_region(region(Rect2(1, 0, 1, 1)))
	check_equal(types(4), [0, 0, 0, 0])


func test_a_changed_tile_costs_no_more_on_a_large_map():
	var costs := []
	for side in [16, 400]:
		var layer := add_layer(range(side).map(func(_y): return "0".repeat(side)), make_tiles(1))
		grid.wall_sources = [1]
		await grid.baked
		costs.append(INF)
		for turn in 20:
			layer.set_cell(Vector2i(0, 3), turn % 2, Vector2i.ZERO)
			var start := Time.get_ticks_usec()
			grid.rebake_region(region(Rect2(0, 3, 1, 1).grow(1)))
			costs[-1] = minf(costs[-1], Time.get_ticks_usec() - start)
		check(not grid.is_walkable(at(0.5, 3.5)))
		await ticks()
		level.free()
	check(costs[1] < 3 * costs[0] + 100, "microseconds: %s" % [costs])


func test_a_bad_setting_gets_one_error_and_leaves_the_bake():
	add_layer(["0s"], make_tiles(1))
	grid.wall_sources = [1]
	await grid.baked
	for bad in [["cells_per_tile", 0], ["cells_per_tile", 65], ["bake_cells_per_tick", -1]]:
		grid.set(bad[0], bad[1])
		check_error(bad[0])
	grid.wall_sources = [-1]
	check_error("wall_sources")
	check_equal([grid.cells_per_tile, grid.bake_cells_per_tick, grid.wall_sources[0]], [1, 0, 1])
	for bad in [["wall_layers", ["Rock"]], ["wall_sources", [7]], ["require_navigation", true]]:
		var old = grid.get(bad[0])
		grid.set(bad[0], bad[1])
		await ticks(4)
		check_error(bad[0])
		check_equal(types(2), [0, 2])
		grid.set(bad[0], old)
