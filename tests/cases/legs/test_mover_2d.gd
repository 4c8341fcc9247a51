extends "test_mover_3d.gd"


func _init():
	is_3d = false


func test_a_flipped_parent_stays_as_the_game_set_it():
	var mover := add_walker(0, 0)
	mover.turn_speed = 0
	mover.get_parent().scale.x = -1
	mover.move_to(at(-9, 0))
	await ticks(5)
	check(place_of(mover).x < 0)
	check_equal([mover.get_parent().scale, mover.get_parent().rotation], [Vector2(-1, 1), 0.0])


func test_an_order_given_part_way_along_an_edge_goes_on_from_there():
	var graph := WitsGraphPathfinder.new()
	for id in 3:
		graph.add_point(id, [at(0, 0), at(10, 0), at(10, 10)][id])
	graph.connect_points(0, 1)
	graph.connect_points(1, 2, false)
	check(graph.are_points_connected(2, 1) and not graph.are_points_connected(2, 1, false))
	for goal in [at(10, 10), at(10, 1)]:
		var mover := add_walker(4, 0.2)
		mover.keep_apart = false
		mover.pathfinder = graph
		mover.move_to(goal)
		await ticks(2)
		check_equal([mover.get_current_path()[1], mover.get_current_path()[-1]], [at(10, 0), goal])
