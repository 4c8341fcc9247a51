extends "senses_case.gd"


func test_a_wall_on_the_mask_hides_a_target_until_it_goes():
	for s in stages():
		var player = s.target(8)
		var wall = s.wall(4)
		var sensor = s.sensor()
		var other_mask = s.sensor("Sight", {occlusion_mask = ~1})
		await ticks(3)
		check_equal(sensor.get_targets(), [])
		check_equal(other_mask.get_targets(), [player])
		wall.free()
		await ticks()
		check_equal(sensor.get_targets(), [player])
		other_mask.occlusion_mask = 1
		s.wall(4)
		await ticks(2)
		check_equal(sensor.get_targets() + other_mask.get_targets(), [])


func test_the_cones_outline_ends_where_sight_does():
	for s in stages():
		s.wall(4, 0, 2)
		var sensor = s.sensor("Sight", {radius = s.at(8).length(), fov_degrees = 90})
		var through_walls = s.sensor("Fov", {radius = sensor.radius, fov_degrees = 360})
		await ticks(3)
		var outline = sensor.get_cone_outline()
		var eye = sensor.global_position
		check_equal(outline[0], eye)
		check_near(outline[1].distance_to(outline[-1]), sensor.radius * sqrt(2.0), 0.01)
		var cut := 0
		for point in outline.slice(1):
			check(sensor.has_line_of_sight(eye.lerp(point, 0.98)))
			if eye.distance_to(point) < sensor.radius * 0.99:
				cut += 1
				check(not sensor.has_line_of_sight(eye.lerp(point, 1.02)))
		check(cut > 2, "the wall cuts it")
		var ring = through_walls.get_cone_outline()
		check(ring.size() > 30 and not ring[0].is_equal_approx(ring[-1]))
		for point in ring:
			check_near(eye.distance_to(point), sensor.radius, 0.01)
		sensor.get_parent().remove_child(sensor)
		check(sensor.get_cone_outline().is_empty())
		check_error("no world")
		sensor.free()


func test_csg_blocks_sight_from_the_first_tick():
	var s = stage(true)
	s.put(_csg_wall(), 4)
	await _check_hides_only_what_is_behind(s)


func test_a_grid_map_blocks_sight_from_the_first_tick():
	var s = stage(true)
	var grid := GridMap.new()
	var shape := BoxShape3D.new()
	shape.size = grid.cell_size
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 0, -3), 0)
	grid.position = Vector3(-1, -1, 0)
	s.level.add_child(grid)
	await _check_hides_only_what_is_behind(s)


func test_a_tile_map_layer_blocks_sight_even_of_its_own_children():
	var s = stage(false)
	var layer := TileMapLayer.new()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(atlas, 0)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	var corners := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	tile.set_collision_polygon_points(0, 0, corners)
	for y in range(-2, 2):
		layer.set_cell(Vector2i(8, y), 0, Vector2i.ZERO)
	s.level.add_child(layer)
	s.level = layer
	await _check_hides_only_what_is_behind(s)


func test_a_static_body_blocks_sight_from_the_first_tick():
	for s in stages():
		s.wall(4)
		await _check_hides_only_what_is_behind(s)


func test_a_level_added_during_a_physics_tick_hides_from_the_start():
	var s = stage(true)
	s.sensor("Range")
	await ticks()
	await get_tree().physics_frame
	s.put(_csg_wall(), 4)
	await _check_hides_only_what_is_behind(s)


func test_a_target_with_its_origin_at_its_feet_is_seen_over_a_kerb():
	for s in stages():
		var up = Vector3.UP if s.is_3d else Vector2.UP * s.unit
		_add_floor(s, up)
		s.body(5, 0, "StaticBody").position -= up * 0.1
		var player = s.body(6.2)
		player.get_child(0).position = up * 0.9
		player.add_to_group("player")
		var sensor = s.sensor()
		sensor.position = up * 1.6
		await ticks(3)
		check_equal(sensor.get_targets(), [player])
		check(not sensor.can_see(player.global_position), "its feet are hidden")


func test_a_bare_target_and_an_eye_on_the_floor_see_each_other():
	for s in stages():
		_add_floor(s, Vector3.UP if s.is_3d else Vector2.UP * s.unit)
		var player = s.target(6)
		var heard := record(s.sensor())
		await ticks(5)
		check_equal(heard, [["entered", player]])


func test_a_head_above_a_low_wall_is_seen_with_aim_points():
	for s in stages():
		var up = Vector3.UP if s.is_3d else Vector2.UP * s.unit
		s.body(5, 0, "StaticBody").position += up * 0.9
		var player = s.body(6.2)
		player.get_child(0).position = up * 0.9
		player.add_to_group("player")
		var plain = s.sensor()
		var keen = s.sensor("Sight", {aim_points = [up * 0.9, up * 1.7]})
		plain.position = up * 1.6
		keen.position = up * 1.6
		await ticks(3)
		check_equal(plain.get_targets(), [])
		check_equal(keen.get_targets(), [player])
		player.get_child(0).position = up * 1.7
		await ticks(30)
		check_equal(plain.get_targets(), [player], "rays follow the shape")


func test_neither_the_targets_colliders_nor_the_agents_block_the_ray():
	for s in stages():
		var agent = s.body()
		s.body(1.5, 0, "StaticBody", agent)
		var player = s.body(6)
		s.body(-1.5, 0, "StaticBody", player)
		player.add_to_group("player")
		var sensor = s.sensor("Sight", {}, s.put(s.make("Node"), 0, 0, agent))
		var heard := record(sensor)
		await ticks(6)
		check_equal(heard, [["entered", player]])
		check(sensor.can_see(player))


func test_a_marker_inside_a_body_is_seen():
	for s in stages():
		var marker = s.put(s.make("Marker"), 0, 0, s.body(6))
		marker.add_to_group("player")
		var heard := record(s.sensor())
		await ticks(6)
		check_equal(heard, [["entered", marker]])


func test_a_plain_agents_collider_around_the_eye_does_not_block():
	for s in stages():
		var player = s.target(6)
		var sensor = s.sensor()
		s.body(0, 0, "AnimatableBody", sensor.get_parent())
		var heard := record(sensor)
		await ticks(6)
		check_equal(heard, [["entered", player]])


func test_a_sensor_on_a_turrets_head_or_under_an_area_looks_out_of_its_own_body():
	for layout in [["StaticBody", "Node"], ["AnimatableBody", "Node"], ["CharacterBody", "Area"]]:
		for s in stages():
			var player = s.target(6)
			var head = s.put(s.make(layout[1]), 0, 0, s.body(0, 0, layout[0]))
			var heard := record(s.sensor("Sight", {}, head))
			await ticks(6)
			check_equal(heard, [["entered", player]], str(layout))


func test_the_walls_of_a_room_that_holds_the_agent_or_the_target_block_sight():
	for s in stages():
		var room = s.put(s.make("Area"))
		var wall = s.wall(2)
		wall.reparent(room)
		s.target(5).reparent(wall)
		var heard := record(s.sensor("Sight", {}, s.put(s.make("Node"), 0, 0, room)))
		await ticks(6)
		check_equal(heard, [])


func test_a_marker_inside_a_static_body_and_a_point_on_a_walls_face_are_seen():
	for s in stages():
		var marker = s.put(s.make("Marker"), 0, 0, s.wall(6))
		marker.add_to_group("player")
		var sensor = s.sensor()
		var heard := record(sensor)
		await ticks(6)
		check_equal(heard, [["entered", marker]])
		check(sensor.can_see(s.at(5.5)))
		check(not sensor.can_see(s.at(5.7)))


func test_a_dropped_shield_blocks_sight():
	for s in stages():
		var agent = s.body()
		var shield = s.body(2, 0, "StaticBody", agent)
		var player = s.target(6)
		var heard := record(s.sensor("Sight", {}, agent))
		await ticks(3)
		shield.reparent(s.level)
		await ticks(3)
		check_equal(heard, [["entered", player], ["exited", player]])


func test_an_eye_inside_a_wall_sees_nothing():
	for s in stages():
		s.wall(0)
		var player = s.target(5)
		for sensor in [s.sensor(), s.sensor("Ray"), s.sensor("Sight", {}, s.level)]:
			var heard := record(sensor)
			await ticks(4)
			check_equal(heard, [])
			check(not sensor.can_see(player))
			check(not sensor.can_see(s.at(5)))


func test_an_eye_inside_a_csg_wall_sees_nothing():
	var s = stage(true)
	s.put(_csg_wall(), -2)
	var player = s.target(5)
	var sensor = s.sensor()
	var heard := record(sensor)
	await ticks(4)
	sensor.position = s.at(-2)
	await ticks(8)
	check_equal(heard, [["entered", player], ["exited", player]])
	check(not sensor.can_see(player))


func _check_hides_only_what_is_behind(s):
	var hidden = s.target(8)
	var open = s.target(2)
	var sensor = s.sensor()
	var heard := record(sensor)
	for i in 5:
		check(not sensor.can_see(hidden), "can_see on tick %d" % i)
		await ticks()
	check_equal(heard, [["entered", open]])


func _csg_wall() -> CSGBox3D:
	var wall := CSGBox3D.new()
	wall.size = Vector3(6, 6, 1)
	wall.use_collision = true
	return wall


func _add_floor(s, up):
	var ground = s.make("StaticBody")
	ground.add_child(s.box(40, 40 if s.is_3d else 1, 1))
	s.put(ground).position = -up * 0.5
