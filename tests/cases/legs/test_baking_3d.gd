extends "level_case.gd"
## When a level is baked, and what that costs. test_baking_2d.gd runs the same in 2D.


func clean_up():
	get_tree().paused = false


func wall_count() -> int:
	return grid.get_cells(grid.CELL_WALL).size()


func has_rooms() -> bool:
	return wall_count() == 4 * "".join(ROOMS).count("#") and grid.is_walkable(at(2, 2))


func microseconds_of(work: Callable) -> int:
	var start := Time.get_ticks_usec()
	await work.call()
	return Time.get_ticks_usec() - start


func test_a_level_that_is_added_disabled_is_right_in_its_first_tick():
	var holder := add_marker(0, 0)
	holder.process_mode = PROCESS_MODE_DISABLED
	build(ROOMS, holder)
	var mover := add_mover(add_marker(2, 2, level))
	mover.move_to(at(10, 2))
	await ticks(6)
	holder.process_mode = PROCESS_MODE_INHERIT
	await ticks()
	check(has_rooms())
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(mover.get_meta("signals"), ["arrived"])


func test_a_room_that_is_enabled_later_joins_the_bake():
	build(ROOMS)
	var room := add_marker(0, 0, level)
	room.process_mode = PROCESS_MODE_DISABLED
	add_box(Rect2(6, 4, 1, 2), room)
	await grid.baked
	check(grid.is_reachable(at(2, 2), at(10, 2)))
	room.process_mode = PROCESS_MODE_INHERIT
	await grid.baked
	check(not grid.is_reachable(at(2, 2), at(10, 2)))


func test_a_level_that_is_added_while_the_tree_is_paused_is_right():
	get_tree().paused = true
	build(ROOMS)
	level.process_mode = PROCESS_MODE_PAUSABLE
	var door := add_box(Rect2(1, 1, 1, 2))
	door.position = at(6.5, 5) + door.position - at(1.5, 2)
	await grid.baked
	check(not grid.is_reachable(at(2, 2), at(10, 2)))
	door.get_child(0).disabled = true
	grid.bake()
	await grid.baked
	check(has_rooms())


func test_a_body_that_a_mover_drives_is_no_wall():
	build(ROOMS)
	var driven := add_box(Rect2(2, 2, 1, 1))
	var mover := add_mover(driven)
	var carrier := add_marker(0, 0, level)
	add_box(Rect2(900, 900, 1, 1), carrier)
	add_box(Rect2(9, 2, 1, 1), carrier)
	add_mover(carrier)
	await grid.baked
	check(has_rooms())
	mover.free()
	grid.rebake_region(region(Rect2(2, 2, 1, 1)))
	check(not grid.is_walkable(at(2.5, 2.5)), "without its mover it is furniture")


func test_a_ship_that_a_mover_drives_keeps_its_own_walls():
	build(ROOMS)
	add_mover(level)
	await grid.baked
	check(has_rooms())


func test_a_spread_bake_tells_its_progress_while_the_old_map_serves():
	await bake(ROOMS)
	grid.bake_cells_per_tick = 64
	var steps := []
	grid.bake_progressed.connect(func(share): steps.append([share, has_rooms()]))
	add_box(Rect2(6, 4, 1, 2))
	grid.bake()
	check(grid.is_baking() and has_rooms())
	await grid.baked
	check(not grid.is_baking() and not grid.is_reachable(at(2, 2), at(10, 2)))
	check_equal(steps.pop_back(), [1.0, false])
	check(steps.size() > 4 and steps.all(func(step): return step[1] and step[0] < 1))
	var shares := steps.map(func(step): return step[0])
	check(range(1, shares.size()).all(func(i): return shares[i] > shares[i - 1]))


func test_an_edit_behind_a_spread_bake_is_in_its_result():
	build(ROOMS)
	grid.bake_cells_per_tick = 16
	while await grid.bake_progressed < 0.7:
		pass
	add_box(Rect2(1, 1, 1, 1))
	grid.rebake_region(region(Rect2(1, 1, 1, 1)))
	await grid.baked
	check_equal(wall_count(), 4 * "".join(ROOMS).count("#") + 4)


func test_a_spread_bake_ends_though_it_is_asked_for_in_every_tick():
	build(ROOMS)
	grid.bake_cells_per_tick = 200
	for tick in 20:
		grid.bake()
		await ticks()
	check(has_rooms())


func test_a_grid_may_leave_the_tree_in_its_progress_signal():
	build(ROOMS)
	grid.bake_cells_per_tick = 100_000
	grid.bake_progressed.connect(func(_share): level.remove_child(grid))
	await ticks(5)
	check(not grid.is_inside_tree() and grid.is_baked())
	grid.free()


func test_what_changes_just_after_bake_is_in_its_result():
	build(ROOMS)
	grid.bounds = Rect2(0, 0, 70 * unit, 8 * unit)
	var box := add_box(Rect2(1.5, 2, 2, 1))
	var collider := box.get_child(0)
	var second: Node = add(collider.duplicate(), box)
	second.position = at(2, 0)
	await grid.baked
	var changes := [
		[box.set.bind("position", box.position + at(0, 1)), at(2.5, 2.5)],
		[second.set_deferred.bind("disabled", true), at(4.5, 3.5)],
		[collider.shape.set.bind("size", collider.shape.size / 2), at(1.75, 3.1)],
		[box.queue_free, at(2.75, 3.75)],
	]
	for change in changes:
		grid.bake()
		check(not grid.is_walkable(change[1]), "before: %s" % change[1])
		change[0].call()
		await grid.baked
		check(grid.is_walkable(change[1]), "after: %s" % change[1])
	check(has_rooms())


func test_bake_does_not_read_an_unchanged_level_twice():
	build(ROOMS)
	grid.cell_size = 0.05 * unit
	await grid.baked
	var shares := []
	for turn in 5:
		var first: int = await microseconds_of(grid.bake)
		shares.append(await microseconds_of(func(): await grid.baked) / float(first))
	check(shares.min() < 0.4, "the second look took %s of the first" % [shares])


func test_a_rebake_costs_no_more_in_a_large_scene():
	await bake(ROOMS)
	var costs := []
	for count in [0, 3000]:
		for index in count:
			add_marker(0, 0, add_box(Rect2(9, 2, 1, 1)) if index % 4 == 0 else level)
		await ticks()
		costs.append(INF)
		for turn in 10:
			# It sticks out of the grid, as a door in an outer wall may.
			var work: Callable = grid.rebake_region.bind(region(Rect2(-5, 2, 6, 1)))
			costs[-1] = minf(costs[-1], await microseconds_of(work))
	check(costs[1] < 3 * costs[0] + 100, "microseconds: %s" % [costs])


func test_a_rebake_takes_in_a_body_beyond_the_old_edge():
	await bake(ROOMS)
	add_box(Rect2(30, 2, 1, 1))
	grid.rebake_region(region(Rect2(30, 2, 1, 1)))
	await grid.baked
	check_equal(grid.get_cell_type(grid.world_to_cell(at(30.5, 2.5))), grid.CELL_WALL)
