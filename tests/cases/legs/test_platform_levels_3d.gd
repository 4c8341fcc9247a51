extends "course_case.gd"
## Jumps and links on levels of other makes, and among other movers.

const JUMPER := {jump_height = 1.2, max_drop = 3.0}

var server_region: RID


func clean_up():
	super()
	if server_region.is_valid():
		NavigationServer3D.free_rid(server_region)


## Leaves the baked mesh to a region that has no node.
func bake_on_the_server():
	await bake()
	server_region = NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(server_region, region.navigation_mesh)
	NavigationServer3D.region_set_map(server_region, region.get_navigation_map())
	region.enabled = false
	region.navigation_mesh = null
	await ticks(10)


func test_a_link_between_server_regions_is_jumped_or_else_refused():
	add_strip(-6, 0, 0)
	add_strip(3, 9, 0.8)
	add_link(Vector3(-0.8, 0.2, 0), Vector3(3.8, 1, 0))
	await bake_on_the_server()
	var mover := add_guard(Vector3(-4, 0, 1))
	await check_trip(mover, Vector3(7, 0.8, 1))
	check_equal(signals_of(mover), ["jumped", "landed", "arrived"])
	mover = add_guard(Vector3(-4, 0, 1), {jump_height = 0.4})
	await travel(mover, Vector3(7, 0.8, -1), 5)
	check_equal(signals_of(mover), ["path_failed"])


func test_it_jumps_although_one_without_a_path_stands_at_the_takeoff():
	add_block(Rect2(-2, -2, 4, 4), 1).rotation.y = PI / 6
	add_block(Rect2(-6, -6, 22, 14), 0)
	await bake()
	var target: Node3D = add(Node3D.new())
	target.position = Vector3(12, 0, 2)
	add_guard(Vector3(1, 1, 0), {radius = 0.5}).follow(target)
	var mover := add_guard(Vector3(0, 1, 0), JUMPER.merged({radius = 0.5}))
	mover.follow(target)
	await until(mover.has_arrived, 8)
	check(not "stuck" in signals_of(mover))


func test_a_ladder_ends_on_the_real_floor_and_presses_nobody_into_it():
	add_strip(-6, 0, 4.1)
	add_strip(0, 8, 0.2, 0.05)
	add_link(Vector3(-0.8, 4.3, 0), Vector3(1, 0.4, 0))
	await bake()
	var below := add_guard(Vector3(1, 0.2, 0), {idle_gravity = true, keep_apart = false})
	var mover := add_guard(Vector3(-3, 4.1, 0), {link_mode = WitsMover3D.LINK_MANUAL})
	mover.move_to(Vector3(6, 0.2, 0))
	var to: Vector3 = (await mover.link_reached)[1]
	check_near(to.y, 0.2, 0.01)
	mover.get_parent().position = to + Vector3.UP * 3
	for tick in 60:
		mover.get_parent().position.y -= 0.05
		await ticks(1)
		check(feet_of(below).y > 0.1, "pressed down to %s" % feet_of(below))
	mover.finish_link()
	await until(mover.has_arrived, 5)


## Columns of blocks with holes between them. Returns the height of each, by its cell.
func add_columns(random: RandomNumberGenerator) -> Dictionary:
	var map := GridMap.new()
	var shape := BoxShape3D.new()
	shape.size = Vector3(2, 1, 2)
	map.cell_size = shape.size
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	add(map, region)
	var heights := {}
	for index in 144:
		var cell := Vector2i(index / 12, index % 12)
		if random.randf() < 0.8:
			var tower := random.randi_range(1, 3) if random.randf() < 0.25 else 0
			heights[cell] = (cell.x + cell.y) / 5 + tower + 1
			for y in heights[cell]:
				map.set_cell_item(Vector3i(cell.x, y, cell.y), 0)
	return heights


## The cells that lead to the goal by steps to a neighbour or over one hole, 1 m up or 3 m down.
func cells_that_reach(goal: Vector2i, heights: Dictionary) -> Array:
	var cells := [goal]
	for cell in cells:
		for way in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
			var from: Vector2i = cell + way * (1 if cell + way in heights else 2)
			if from in heights and heights[cell] - heights[from] in range(-3, 2):
				if not from in cells:
					cells.append(from)
	return cells


func test_guards_from_all_over_a_grid_map_reach_the_player():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	tick_limit *= 3
	var heights := add_columns(random)
	var top_of := func(cell): return Vector3(cell.x * 2 + 1, heights[cell], cell.y * 2 + 1)
	await ticks(2)
	await bake()
	var target: Node3D = add(Node3D.new())
	target.position = top_of.call(Vector2i(6, 3))
	var cells := cells_that_reach(Vector2i(6, 3), heights)
	var missing := []
	for index in 17:
		missing.append(add_guard(top_of.call(cells.pop_at(random.randi() % cells.size())), JUMPER))
		missing[-1].follow(target)
	for tick in 40 * 60:
		await ticks(1)
		for mover in missing.filter(func(it): return it.has_arrived()):
			check(feet_of(mover).distance_to(target.position) < 1, "at %s" % feet_of(mover))
			check(not "stuck" in signals_of(mover) and not "path_failed" in signals_of(mover))
			missing.erase(mover)
			mover.get_parent().free()
		if missing.is_empty():
			break
	check_equal(missing.map(func(it): return [feet_of(it), signals_of(it)]), [])
