extends "res://lib/test_case.gd"

const TREE := [[0, 1, 1, 0, 0], [1, 0, 0, 1, 0], [1, 0, 0, 0, 1], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0]]

var graph := WitsGraphPathfinder.new()


func test_paths_cost_the_same_as_the_engines_between_edits():
	var random := RandomNumberGenerator.new()
	random.seed = 11
	var engine := AStar3D.new()
	for step in 600:
		var a := random.randi() % 20
		var b := (a + 1 + random.randi() % 19) % 20
		var position := Vector3(random.randf(), random.randf(), random.randf()) * 50
		for each in [graph, engine]:
			if not each.has_point(a) or step % 11 == 0:
				each.add_point(a, position)
			elif step % 37 == 0:
				each.remove_point(a)
			elif each.has_point(b) and step % 7 == 0:
				each.disconnect_points(a, b)
			elif each.has_point(b):
				each.connect_points(a, b, step % 3 == 0)
		var ids := graph.get_point_ids()
		var from := ids[random.randi() % ids.size()]
		var to := ids[random.randi() % ids.size()]
		check_equal(graph.get_point_path(from, to), engine.get_point_path(from, to))
		check_equal(graph.get_closest_point(position), engine.get_closest_point(position))


func test_an_edge_cheaper_than_its_length_is_still_found():
	for id in 3:
		graph.add_point(id, [Vector2(0, 0), Vector2(10, 0), Vector2(-90, 5)][id])
	graph.connect_points(0, 1)
	graph.connect_points_with_cost(0, 2, 1.0)
	graph.connect_points_with_cost(2, 1, 2.0, false)
	check_equal(graph.get_id_path(0, 1), PackedInt64Array([0, 2, 1]))
	check_equal(graph.get_point_path_2d(0, 1)[1], Vector2(-90, 5))
	check_equal([graph.get_path_cost(0, 1), graph.get_path_cost(1, 0)], [3.0, 10.0])
	check(graph.are_points_connected(2, 1, false) and not graph.are_points_connected(1, 2, false))
	graph.set_point_disabled(2)
	check_equal([graph.get_path_cost(0, 1), graph.get_path_cost(0, 2)], [10.0, INF])
	check_equal(graph.get_closest_point(Vector2(-90, 5)), 0)


func test_a_matrix_gives_the_textbook_orders():
	graph.add_point(1, Vector3.UP)
	graph.add_point(9, Vector3.ZERO)
	check(graph.load_adjacency_matrix(TREE))
	check_equal(graph.get_bfs_order(0), PackedInt64Array([0, 1, 2, 3, 4]))
	check_equal(graph.get_dfs_order(0), PackedInt64Array([0, 1, 3, 2, 4]))
	check_equal(graph.get_id_path(3, 4), PackedInt64Array([3, 1, 0, 2, 4]))
	check_equal(graph.get_point_connections(0), PackedInt64Array([1, 2]))
	check_equal([graph.get_point_position(1), graph.get_available_point_id()], [Vector3.UP, 5])


func test_a_matrix_may_be_weighted_one_way_and_packed():
	check(graph.load_adjacency_matrix([PackedFloat32Array([0, 2.5]), [INF, false]]))
	check_equal([graph.get_edge_cost(0, 1), graph.get_edge_cost(1, 0)], [2.5, INF])


func test_a_chain_of_a_hundred_thousand_points_does_not_recurse():
	graph.add_point(0, Vector2.ZERO)
	for id in range(1, 100000):
		graph.add_point(id, Vector2(id, 0))
		graph.connect_points(id - 1, id)
	check_equal(graph.get_dfs_order(0).size(), 100000)
	check_equal(graph.get_id_path(0, 99999).size(), 100000)


func test_bad_input_gets_one_error_and_changes_nothing():
	graph.load_adjacency_matrix(TREE)
	var matrices := {
		"square": [[0, 1], [0]],
		"-1.0 in row 0, column 1": [[0, -1], [0, 0]],
		"NaN": [[NAN]],
		"row 0, column 0": [["far"]],
		"row 1": [[0, 0], null],
		"2048 rows": range(5000),
	}
	for cause in matrices:
		check(not graph.load_adjacency_matrix(matrices[cause]))
		check_error(cause)
	for cost in [-1.0, NAN, INF]:
		graph.connect_points_with_cost(0, 1, cost)
		check_error("cost")
	graph.connect_points(0, 77)
	check_error("WitsGraphPathfinder", "no point 77")
	graph.connect_points(1, 1)
	check_error("itself")
	graph.add_point(-1, Vector2.ZERO)
	check_error("id")
	for position in [null, Vector2(NAN, 0), "here"]:
		graph.add_point(7, position)
		check_error("position")
	check(graph.get_point_path(77, 78).is_empty())
	check_error("no point 77")
	check_equal([graph.get_point_count(), graph.get_path_cost(3, 4)], [5, 4.0])
