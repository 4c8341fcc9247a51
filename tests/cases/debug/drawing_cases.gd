extends "res://cases/debug/debug_case.gd"
## What is drawn for sensors, movers, grids and tactics, in either dimension.


func test_a_range_is_a_ring_where_the_camera_puts_it():
	var sensor = stage.sensor("Range", {"radius": 4 * stage.unit})
	sensor.position = stage.at(3, 2)
	if is_3d:
		camera.rotate_y(0.3)
	else:
		camera.zoom = Vector2(1.5, 1.5)
	await settle()
	var ring: Dictionary = drawn("range")[0]
	check_equal(ring.viewport, stage)
	for i in ring.points.size():
		check_near(ring.points[i].distance_to(sensor.global_position), sensor.radius, 0.01)
		check_near(ring.pixels[i], pixel_of(ring.points[i]), 0.1)


func test_a_cone_covers_just_what_the_sensor_senses():
	var sensor = stage.sensor("Fov", {"fov_degrees": 130.0, "forward_axis": 1})
	stage.turn(sensor, 25)
	await settle()
	var outline: PackedVector2Array = drawn("cone")[0].pixels
	for degrees in range(1, 360, 7):
		for distance in [5.0, 9.8, 10.2]:
			var point = stage.at_angle(degrees + 0.5, distance)
			var senses: bool = sensor.is_in_cone(point) and sensor.is_in_range(point)
			check_equal(Geometry2D.is_point_in_polygon(pixel_of(point), outline), senses)


func test_a_sight_cone_ends_at_walls_but_not_at_its_agent_or_target():
	var sensor = stage.sensor("Sight", {}, stage.body())
	stage.wall(5, 2, 3)
	stage.body(3, -1.5).add_to_group("player")
	await settle()
	check_equal(_covers([[4, 1.5], [8, 3], [8, -4]]), [true, false, true])
	overlay.cut_cones = false
	await settle()
	check_equal(_covers([[8, 3]]), [true])
	overlay.cut_cones = true
	sensor.occlusion_mask = 2
	await settle()
	check_equal(_covers([[8, 3]]), [true])


func test_a_cone_that_uses_a_nav_grid_ends_at_its_wall_cells():
	var grid = _add_grid()
	var wall = stage.wall(5, 2, 3)
	await grid.baked
	wall.free()
	stage.sensor("Sight", {"occlusion_grid": grid})
	await settle()
	check_equal(_covers([[3, 1.5], [8, 3], [8, -4]]), [true, false, true])


func test_a_cone_is_blue_then_red_then_yellow_with_the_last_known_position():
	stage.sensor()
	var target = stage.target(-5)
	await settle()
	check_equal(hue_of(drawn("cone")[0]), "blue")
	check_equal(drawn("target"), [])
	target.position = stage.at(5, 1)
	await ticks(2)
	check_equal(hue_of(drawn("cone")[0]), "red")
	check_equal(drawn("target")[0].points, [stage.at(0), stage.at(5, 1)])
	target.position = stage.at(-5)
	await ticks(2)
	check_equal(hue_of(drawn("cone")[0]), "yellow")
	check_equal(drawn("target"), [])
	check_equal(drawn("memory_end")[0].points, [stage.at(5, 1)])


func test_the_line_to_a_glimpsed_target_grows_with_awareness():
	var sensor = stage.sensor("Sight", {"awareness_time": 2.0})
	var target = stage.target(8)
	await ticks(30)
	var awareness: float = sensor.get_awareness(target)
	check(awareness > 0.1 and awareness < 0.9)
	check_near(drawn("glimpse")[0].points[1], stage.at(8 * awareness), 0.2 * stage.unit)


func test_a_mover_shows_its_path_and_says_when_there_is_none():
	var grid = _add_grid()
	stage.wall(4, 0, 6)
	var agent = stage.put(stage.make("Node"))
	var mover = add(stage.make("WitsMover"), agent)
	mover.speed = 0.01
	mover.allow_partial_path = false
	await grid.baked
	mover.move_to(stage.at(8, 1))
	await settle()
	var path: Array = drawn("path")[0].points
	check(path.size() > 2, "it bends around the wall")
	check_near(path[-1], stage.at(8, 1), 0.01)
	check_equal(lines_over(agent), [])
	stage.wall(4, 0, 60)
	grid.bake()
	await until(func(): return lines_over(agent) == ["no path"], 2)


func test_the_nav_grid_is_drawn_only_when_asked_for():
	var grid = _add_grid()
	stage.wall(4, 0, 6)
	await settle()
	check_equal(drawn("floor_cells"), [])
	overlay.show_nav_grid = true
	await ticks(2)
	var corners := []
	for cell in grid.get_cells(grid.CELL_WALL):
		var square = grid.get_cell_outline(cell)
		corners.append_array([0, 1, 2, 0, 2, 3].map(func(i): return square[i]))
	check_equal(drawn("wall_cells")[0].points, corners)
	check_equal(drawn("floor_cells").size(), 1)
	grid.set_cell_override(grid.get_cells(grid.CELL_WALL)[0], grid.CELL_WALL, 5.0)
	await ticks(2)
	check_equal(drawn("costly_cells")[0].points, corners.slice(0, 6), "a breakable wall")


func test_a_queue_shows_its_order_and_places():
	var queue = add(WitsAttackQueue.new(), stage.target(0))
	queue.ring_radius = 3 * stage.unit
	var enemies := [stage.body(8), stage.body(0, 8), stage.body(-8)]
	enemies.map(queue.join)
	await settle()
	check_equal(enemies.map(lines_over), [["attacks"], ["queue 1"], ["queue 2"]])
	var place_of: Callable = queue.get_ring_position_3d if is_3d else queue.get_ring_position_2d
	for i in 2:
		check_near(
			drawn("queue_place")[i].points[0], place_of.call(enemies[i + 1]), stage.unit / 10
		)


func test_cover_is_blue_when_free_green_when_claimed_and_red_when_exposed():
	var point = stage.put(stage.make("WitsCoverPoint"))
	stage.wall(2)
	var threat = stage.target(8)
	var agent = stage.body(-5, 5)
	await settle()
	check_equal(hue_of(drawn("cover")[0]), "blue")
	point.claim(agent, threat)
	await ticks(10)
	check_equal(hue_of(drawn("cover")[0]), "green")
	threat.position = stage.at(-8)
	await ticks(15)
	check_equal(hue_of(drawn("cover")[0]), "red")
	check_equal(lines_over(agent), ["exposed"])


func test_a_smart_object_shows_tags_progress_and_cooldown():
	var object = stage.put(stage.make("WitsSmartObject"))
	object.tags = ["heal", "rest"]
	object.use_time = 1
	object.cooldown = 5
	object.use(stage.body(3))
	await ticks(30)
	check_equal(lines_over(object), ["heal, rest"])
	check_near(label_of(object).bar, 0.5, 0.1)
	await ticks(40)
	check_equal(lines_over(object), ["heal, rest (5 s)"])


func test_each_switch_hides_its_own_kind_and_no_other():
	stage.sensor("Range")
	stage.sensor("Sight")
	var target = stage.target(5)
	stage.put(stage.make("WitsCoverPoint"), 2)
	stage.put(stage.make("WitsSmartObject"), -2)
	add(WitsAttackQueue.new(), target).join(stage.body(0, 9))
	add(stage.make("WitsMover"), stage.put(stage.make("Node"))).move_to(stage.at(-19))
	var kinds := {
		"show_ranges": "range",
		"show_cones": "cone",
		"show_targets": "target",
		"show_paths": "path",
		"show_queues": "queue_ring",
		"show_cover": "cover",
		"show_smart_objects": "object",
	}
	await settle()
	for switch in kinds:
		overlay.set(switch, false)
		await ticks(2)
		for other in kinds:
			check_equal(drawn(kinds[other]).is_empty(), other == switch, switch + ", " + other)
		overlay.set(switch, true)


func test_hidden_disabled_removed_and_freed_sensors_are_left_out():
	var sensors := range(5).map(func(_i): return stage.sensor("Range"))
	await settle()
	check_equal(drawn("range").size(), 5)
	var parent: Node = sensors[2].get_parent()
	sensors[0].get_parent().hide()
	sensors[1].enabled = false
	parent.remove_child(sensors[2])
	sensors[3].free()
	await ticks(2)
	check_equal(drawn("range").size(), 1)
	parent.add_child(sensors[2])
	await ticks(2)
	check_equal(drawn("range").size(), 2)


func test_a_crowd_is_drawn_from_the_middle_of_the_screen_outward():
	for i in range(12, 0, -1):
		stage.put(stage.make("WitsSmartObject"), 0, i)
	overlay.max_agents = 2
	await settle()
	var places := drawn("object").map(func(mark): return mark.points[0])
	check_equal(places, [stage.at(0, 1), stage.at(0, 2)])


func test_a_crowd_too_large_for_one_look_is_still_followed():
	var objects := range(500).map(func(_i): return stage.put(stage.make("WitsSmartObject"), 9))
	overlay.max_agents = 1
	await settle()
	for i in [499, 0, 250]:
		objects[i].position = stage.at(1)
		await ticks(6)
		check_equal(drawn("object")[0].points, [stage.at(1)])
		objects[i].free()
		await ticks(2)
		check_equal(drawn("object")[0].points, [stage.at(9)])


func test_each_viewport_of_a_split_screen_gets_its_own_world_only():
	stage.sensor("Range")
	var twin: SubViewport = add(SubViewport.new())
	twin.size = SIZE
	twin.world_2d = stage.find_world_2d()
	twin.world_3d = stage.find_world_3d()
	add_camera(twin)
	add_camera(add(Stage.new(is_3d)))
	await settle()
	check_equal(drawn("range").map(func(mark): return mark.viewport), [stage, twin])


func test_a_label_stands_just_over_the_agent():
	var agent = stage.body(3, 2)
	add(Node.new(), add(CustomStateMachine.new(), agent))
	await settle()
	var top = (Vector3.UP if is_3d else Vector2.UP) * stage.unit / 2
	var head := pixel_of(agent.position + top)
	var rect: Rect2 = label_of(agent).rect
	check_near(rect.get_center().x, head.x, 2)
	check_near(rect.end.y, head.y - 12, 12)


func _add_grid():
	var grid = stage.make("WitsNavGrid")
	grid.cell_size = stage.unit
	grid.require_floor = false
	grid.bounds = Rect2(Vector2.ONE * -12 * stage.unit, Vector2.ONE * 24 * stage.unit)
	return stage.put(grid)


func _covers(places: Array) -> Array:
	var outline: PackedVector2Array = drawn("cone")[0].pixels
	var pixels := places.map(func(place): return pixel_of(stage.at(place[0], place[1])))
	return pixels.map(Geometry2D.is_point_in_polygon.bind(outline))
