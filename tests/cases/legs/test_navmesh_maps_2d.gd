extends "test_navmesh_maps_3d.gd"

const SQUARE := Vector2i(0, 0)
const TRIANGLE := Vector2i(1, 0)
const WATER := Vector2i(2, 0)


class Flooded:
	extends TileMapLayer

	var cell := Vector2i(1, 0)
	var polygon: NavigationPolygon

	func _use_tile_data_runtime_update(coords: Vector2i) -> bool:
		return coords == cell

	func _tile_data_runtime_update(_coords: Vector2i, tile_data: TileData):
		tile_data.set_navigation_polygon(0, polygon)


func _init():
	is_3d = false


func add_tiles(layer := TileMapLayer.new()) -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(48, 16, false, Image.FORMAT_RGBA8))
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(32, 32)
	layer.tile_set.add_source(atlas, 0)
	for index in 2:
		layer.tile_set.add_navigation_layer()
		layer.tile_set.set_navigation_layer_layers(index, 1 << index)
	for tile in [SQUARE, TRIANGLE, WATER]:
		var polygon: NavigationPolygon = mesh_of(Rect2(-0.5, -0.5, 1, 1))
		if tile == TRIANGLE:
			polygon.clear_polygons()
			polygon.add_polygon([0, 1, 2])
		atlas.create_tile(tile)
		atlas.get_tile_data(tile, 0).set_navigation_polygon(int(tile == WATER), polygon)
	return add(layer)


func test_paths_on_flipped_tiles_are_no_longer_than_the_engines():
	var layer := add_tiles()
	layer.position = Vector2(7, -5)
	var random := RandomNumberGenerator.new()
	random.seed = 5
	for i in 400:
		var tile: Vector2i = [SQUARE, TRIANGLE, WATER][random.rand_weighted([8, 2, 1])]
		if tile != WATER:
			layer.set_cell(Vector2i(i % 20, floori(i / 20.0)), 0, tile, random.randi() % 8 << 12)
	# With these, the engine also joins tiles that touch only in a point.
	NavigationServer2D.map_set_use_edge_connections(map(), false)
	var is_built := func():
		var regions := NavigationServer2D.map_get_regions(map())
		var is_in_map := func(rid):
			var point := NavigationServer2D.region_get_random_point(rid, 1, true)
			return NavigationServer2D.map_get_closest_point_owner(map(), point) == rid
		return server().map_get_iteration_id(map()) and regions and regions.all(is_in_map)
	await soon(is_built, "a map")
	check_against_engine(20, 60)
	NavigationServer2D.map_set_use_edge_connections(map(), true)


func test_a_way_past_more_than_4096_tiles_is_found_and_follows_edits():
	NavigationServer2D.map_set_use_edge_connections(map(), false)
	var layer := add_tiles()
	for x in 80:
		for y in 70:
			layer.set_cell(Vector2i(x, y), 0, WATER if x == 40 and y < 69 else SQUARE)
	var mover := add_walker(0, 0)
	await until_walk_is(mover, at(40, 0.5), at(41, 0.5), 138)
	mover.navigation_layers = 3
	check_near(mover.query_distance(at(40, 0.5), at(41, 0.5)), unit, 0.1)
	mover.navigation_layers = 1
	layer.set_cell(Vector2i(40, 9), 0, SQUARE)
	await until_walk_is(mover, at(40, 0.5), at(41, 0.5), 18)
	layer.erase_cell(Vector2i(40, 9))
	await until_walk_is(mover, at(40, 0.5), at(41, 0.5), 138)
	layer.free()
	NavigationServer2D.map_set_use_edge_connections(map(), true)


func test_tiles_that_a_script_changes_count_as_it_made_them():
	var layer := add_tiles(Flooded.new())
	for i in 6:
		layer.set_cell(Vector2i(i % 3, i % 2), 0, SQUARE)
	var mover := add_walker(0, 0)
	await until_walk_is(mover, at(1, 0.5), at(2, 0.5), 2)
	layer.polygon = mesh_of(Rect2(-0.5, -0.5, 1, 0.25))
	layer.notify_runtime_tile_data_update()
	await until_walk_is(mover, at(1, 0.5), at(2, 0.5), 1.5)
