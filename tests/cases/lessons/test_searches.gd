extends "lesson_case.gd"


func test_bfs_grows_a_cell_a_step_up_right_down_left():
	await open("02_grid_search")
	await tap(KEY_SPACE)
	await tap(KEY_R)
	await tap(KEY_S, 5)
	await ticks(30)
	var ways := [Vector2i.ZERO, Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
	check_equal(Array(lesson.bfs.get_visited()), ways.map(func(way): return lesson.start + way))


func test_astar_finds_as_short_a_path_round_painted_walls_for_less_work():
	await open("02_grid_search")
	await click(node("%Clear"))
	await _stroke("AstarBoard", Vector2i(2, 9), Vector2i(12, 9))
	await _finish()
	# Two columns left to the gap, nine right to the goal, and eight rows up.
	check_equal(lesson.bfs.get_step_count(lesson.goal), 19)
	check_equal(lesson.astar.get_path().cells.size(), 20)
	check(lesson.astar.get_visited_count() < lesson.bfs.get_visited_count() * 0.7)


func test_a_wall_right_across_leaves_no_path_until_a_cell_is_erased():
	await open("02_grid_search")
	await tap(KEY_C)
	await _stroke("BfsBoard", Vector2i(9, 0), Vector2i(9, 30))
	await _finish()
	check(not lesson.bfs.get_path().is_found() and not lesson.astar.get_path().is_found())
	await _stroke("BfsBoard", Vector2i(9, 14), Vector2i(9, 14))
	await _finish()
	check(Vector2i(9, 14) in lesson.bfs.get_path().cells)
	check(Vector2i(9, 14) in lesson.astar.get_path().cells)


func test_the_ends_can_be_dragged_but_not_onto_a_wall():
	await open("02_grid_search")
	await _stroke("BfsBoard", lesson.start, Vector2i(8, 12))
	check_equal(lesson.start, Vector2i(7, 12))
	await _stroke("AstarBoard", lesson.goal, Vector2i(10, 12))
	check_equal(lesson.goal, Vector2i(10, 12))
	await _finish()
	check_equal(lesson.bfs.get_step_count(Vector2i(10, 12)), 9)


func test_bfs_goes_level_by_level_and_dfs_branch_by_branch():
	await open("03_graph_search")
	check_equal(_letters(lesson.bfs), "ABCDEFGHIJKL")
	check_equal(_letters(lesson.dfs), "ABDGJHECFILK")
	await until(func(): return lesson.shown == 12, 7.0, "it plays by itself")
	await tap(KEY_R)
	await tap(KEY_S, 2)
	await ticks(60)
	check_equal(lesson.shown, 3)


func test_a_click_moves_the_start_or_cuts_and_mends_an_edge():
	await open("03_graph_search")
	await click(node("Points/L").global_position)
	check_equal(_letters(lesson.bfs), "LIFCAEBHDJKG")
	var edge = (node("Points/C").position + node("Points/F").position) / 2.0
	await click(node("DfsChart").position + edge)
	check_equal([_letters(lesson.bfs), _letters(lesson.dfs)], ["LIF", "LIF"])
	await click(node("BfsChart").position + edge)
	check_equal(_letters(lesson.dfs), "LIFCABDGJHEK")


func _stroke(board: String, from: Vector2i, to: Vector2i):
	await drag(
		[from, to].map(func(cell): return node(board).position + node(board).centre_of(cell))
	)


func _finish():
	await until(func(): return lesson.bfs.is_finished() and lesson.astar.is_finished(), 8.0)


func _letters(order) -> String:
	return "".join(Array(order).map(func(id): return char(65 + id)))
