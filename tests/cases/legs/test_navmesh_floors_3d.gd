extends "level_case.gd"
## A navigation mesh with several floors, alone and beside a nav grid.


## A ground floor, a deck 3 m above it from x = 0 to 10, and a ramp up to that from x = -8.
func add_floors():
	level = add(NavigationRegion3D.new())
	add_box(Rect2(-15, -10, 30, 20), level, -0.2, 0.0)
	add_box(Rect2(0, -3, 10, 6), level, 2.8, 3.0)
	var ramp := add_box(Rect2(-4 - sqrt(73) / 2, -1.5, sqrt(73), 3), level, 1.3, 1.5)
	ramp.rotation.z = atan2(3, 8)


func bake_floors():
	level.navigation_mesh = NavigationMesh.new()
	level.navigation_mesh.geometry_parsed_geometry_type = 1
	level.bake_navigation_mesh(false)


func test_beside_a_grid_a_body_goes_upstairs_and_down_again():
	add_floors()
	bake_floors()
	grid = add(WitsNavGrid3D.new(), level)
	var mover := add_mover(add_character(5, 0))
	for goal in [Vector3(5, 3, 0), Vector3(6, 0, 1), Vector3(12, 0, 8)]:
		mover.move_to(goal)
		await until(mover.has_arrived, 15)
		await ticks(2)
		check_near(mover.get_parent().position, goal, 0.3)
	check_equal(mover.get_meta("signals"), ["arrived", "arrived", "arrived"])
	check(mover.query_distance(Vector3(5, 0, 0), Vector3(5, 3, 0)) > 20)


func test_beside_a_grid_a_chaser_follows_its_target_upstairs():
	add_floors()
	bake_floors()
	grid = add(WitsNavGrid3D.new(), level)
	var target := add_marker(8, 0)
	var mover := add_walker(12, 0)
	mover.follow(target)
	await until(mover.has_arrived, 5)
	target.position.y = 3
	await until(func(): return mover.get_parent().position.distance_to(target.position) < 0.5, 15)


func test_a_plain_node_keeps_to_the_slope_of_a_ramp():
	add_floors()
	bake_floors()
	var mover := add_walker(-13, 0)
	mover.move_to(Vector3(8, 3, 0))
	var worst := 0.0
	for i in 400:
		await ticks()
		var place: Vector3 = mover.get_parent().position
		worst = maxf(worst, absf(place.y - clampf(place.x * 3 / 8 + 3, 0, 3)))
	check(mover.has_arrived() and worst < 0.5, "it was %s off the floor" % worst)


func test_cover_is_generated_on_each_floor_and_found_by_the_walk():
	add_floors()
	add_box(Rect2(7, -1.5, 0.4, 3), level, 3.0, 5.0)
	add_box(Rect2(7, 4.5, 0.4, 3), level, 0.0, 2.0)
	bake_floors()
	var points := WitsCoverPoint3D.generate(level)
	var threat := add_marker(-14, 6)
	var agent := add_walker(8, 0).get_parent()
	await ticks(3)
	for height in [0, 3]:
		agent.position.y = height
		var found := WitsCoverPoint3D.find(agent, threat)
		check(found in points and absf(found.global_position.y - height) < 0.05, "at %s" % height)
	var upstairs := points.filter(func(it): return it.global_position.y > 2.9)
	check(upstairs.all(func(it): return absf(it.global_position.x - 7.2) < 1.3), "one is at a drop")


func test_the_items_of_a_grid_map_are_walked_on():
	var library := MeshLibrary.new()
	for id in 2:
		var mesh := NavigationMesh.new()
		var high := 2.0 * id
		mesh.vertices = [
			Vector3(0, 0, 0), Vector3(2, high, 0), Vector3(2, high, 2), Vector3(0, 0, 2)
		]
		mesh.add_polygon([0, 1, 2, 3])
		library.create_item(id)
		library.set_item_navigation_mesh(id, mesh)
		library.set_item_navigation_mesh_transform(id, Transform3D(Basis(), -Vector3.ONE))
	var cells := GridMap.new()
	cells.mesh_library = library
	cells.bake_navigation = true
	cells.position = Vector3(10, 0, 0)
	var turned := cells.get_orthogonal_index_from_basis(Basis(Vector3.UP, -PI / 2))
	cells.set_cell_item(Vector3i(0, 0, 0), 0)
	cells.set_cell_item(Vector3i(0, 0, 1), 1, turned)
	cells.set_cell_item(Vector3i(0, 1, 2), 0)
	add(cells)
	var mover := add_walker(11, 1)
	await ticks(3)
	check_near(mover.query_distance(Vector3(11, 0, 1), Vector3(11, 2, 5)), 2 + sqrt(8), 0.01)
	mover.move_to(Vector3(11, 2, 5))
	await until(mover.has_arrived, 3)
	check_near(mover.get_parent().position, Vector3(11, 2, 5), 0.25)
