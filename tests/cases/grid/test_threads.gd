extends "res://lib/test_case.gd"
## Several threads edit and search one object at once.


class Scripted:
	extends WitsGridPathfinder

	func _compute_cost(_from_id, _to_id):
		return 2.0


func _init():
	lacks("threads")


func test_threads_edit_and_search_one_grid_and_its_flow_field():
	for grid in [WitsGridPathfinder.new(), Scripted.new()]:
		grid.region = Rect2i(0, 0, 16, 16)
		grid.update()
		var field := WitsFlowField.new()
		field.grid = grid
		var work := func(step: int) -> bool:
			grid.set_point_solid(Vector2i(step % 16, 8), step % 3 == 0)
			field.set_goal(Vector2i(15, step % 2))
			var path = grid.get_id_path(Vector2i.ZERO, Vector2i(15, 0))
			return path.size() == 16 and field.is_reachable(Vector2i.ZERO)
		check_equal(_wrong_answers(work), 0)


func test_threads_edit_and_search_one_graph():
	var graph := WitsGraphPathfinder.new()
	for id in 3:
		graph.add_point(id, Vector2(id, 0))
	graph.connect_points(0, 1)
	graph.connect_points(1, 2)
	var work := func(step: int) -> bool:
		graph.add_point(3 + step, Vector2(step, 5))
		graph.connect_points(0, 3 + step)
		return graph.get_path_cost(0, 2) == 2.0
	check_equal(_wrong_answers(work), 0)


func _wrong_answers(work: Callable) -> int:
	var threads := range(4).map(func(_index): return Thread.new())
	for thread in threads:
		thread.start(func(): return range(200).map(work).count(false))
	return threads.reduce(func(sum, thread): return sum + thread.wait_to_finish(), 0)
