extends "level_case.gd"
## Handing a link over to the game. The 2D file runs the same.

var link: Node
var reached := []


func add_linked_islands() -> Node:
	for left in [0, 8]:
		var area := make("NavigationRegion")
		var mesh = NavigationMesh.new() if is_3d else NavigationPolygon.new()
		mesh.vertices = [at(left, -3), at(left + 4, -3), at(left + 4, 3), at(left, 3)]
		mesh.add_polygon([0, 1, 2, 3])
		area.set("navigation_mesh" if is_3d else "navigation_polygon", mesh)
		add(area)
	link = add(make("NavigationLink"))
	link.start_position = at(3.5, 2)
	link.end_position = at(8.5, 2)
	var mover := add_walker(1, 0)
	mover.link_reached.connect(func(from, to, node): reached.append([spot(from), spot(to), node]))
	await ticks(4)
	return mover


func test_link_reached_comes_once_for_each_crossing_with_its_direction():
	var mover := await add_linked_islands()
	for goal in [at(11, 0), at(1, 0)]:
		mover.move_to(goal)
		await until_status(mover, mover.STATUS_ARRIVED)
	var ends := [Vector2(3.5, 2), Vector2(8.5, 2)]
	check_equal(reached, [[ends[0], ends[1], link], [ends[1], ends[0], link]])


func test_in_manual_mode_it_waits_and_goes_on_from_where_the_game_puts_it():
	var mover := await add_linked_islands()
	mover.link_mode = mover.LINK_MANUAL
	mover.move_to(at(11, 0))
	await mover.link_reached
	var place := place_of(mover)
	for i in 200:
		mover.move_to(at(11, 0))
		await ticks()
	check_equal([place_of(mover), mover.get_velocity()], [place, at(0, 0)])
	mover.get_parent().position = at(9, -2)
	mover.finish_link()
	await until_status(mover, mover.STATUS_ARRIVED, 1)
	check_equal([reached.size(), mover.get_meta("signals")], [1, ["arrived"]])


func test_it_crosses_by_itself_if_the_game_only_opens_the_door():
	var mover := await add_linked_islands()
	mover.link_mode = mover.LINK_MANUAL
	mover.link_reached.connect(mover.finish_link.unbind(3))
	mover.move_to(at(11, 0))
	await until_status(mover, mover.STATUS_ARRIVED)
	check_equal(reached.size(), 1)


func test_stop_takes_the_body_back_from_the_game():
	var mover := await add_linked_islands()
	mover.link_mode = mover.LINK_MANUAL
	mover.move_to(at(11, 0))
	await mover.link_reached
	mover.stop()
	mover.move_to(at(1, 0))
	await until_status(mover, mover.STATUS_ARRIVED)
	mover.finish_link()
	check_equal(reached.size(), 1)


func test_manual_mode_without_a_handler_warns_and_crosses():
	await add_linked_islands()
	var mover := add_walker(1, 2)
	mover.link_mode = mover.LINK_MANUAL
	mover.move_to(at(11, 0))
	await until_status(mover, mover.STATUS_ARRIVED)
	check_warning("link_reached", "finish_link")


func test_a_handler_may_free_the_body():
	var mover := await add_linked_islands()
	mover.link_reached.connect(mover.get_parent().queue_free.unbind(3))
	mover.move_to(at(11, 0))
	await ticks(90)
	check(not is_instance_valid(mover))
