extends "res://lib/test_case.gd"
## Flow fields on a WitsGridPathfinder.

var cells := WitsGridPathfinder.new()
var field := WitsFlowField.new()


func _init():
	cells.region = Rect2i(-5, -5, 20, 20)
	cells.update()
	field.grid = cells


func test_a_diagonal_costs_the_root_of_two():
	field.set_goal(Vector2i.ZERO)
	check_near(field.get_cost(Vector2i(10, 10)), 10 * sqrt(2))
	check_near(field.get_cost(Vector2i(10, 9)), 9 * sqrt(2) + 1)
	check_near(field.get_direction_2d(Vector2(10, 9)), -Vector2(10, 9).normalized())
	check_equal(field.get_next_cell(Vector2i(10, 10)), Vector2i(9, 9))
	check_equal(field.get_next_cell(Vector2i.ZERO), Vector2i.ZERO)
	check_equal(field.get_cost(Vector2i(99, 0)), INF)


func test_costs_equal_the_engines_paths_in_every_diagonal_mode():
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var engine := AStarGrid2D.new()
	engine.region = cells.region
	engine.update()
	var goals := [Vector2i(0, 0), Vector2i(12, 7)]
	field.set_goals(goals)
	for mode in 4:
		for i in 80:
			var cell := Vector2i(random.randi_range(-5, 14), random.randi_range(-5, 14))
			var weight := random.randi_range(1, 4)
			for grid in [cells, engine]:
				grid.diagonal_mode = mode
				grid.set_point_solid(cell, i % 2 and cell not in goals)
				grid.set_point_weight_scale(cell, weight)
		for i in 40:
			var from := Vector2i(random.randi_range(-5, 14), random.randi_range(-5, 14))
			var costs := goals.map(func(goal): return cost_of(engine.get_id_path(from, goal)))
			var expected: float = INF if engine.is_point_solid(from) else costs.min()
			check(is_equal_approx(field.get_cost(from), expected), "from %s" % from)
			if expected < INF:
				var walk := [from]
				while field.get_next_cell(walk[-1]) != walk[-1]:
					walk.append(field.get_next_cell(walk[-1]))
				check_near(cost_of(walk), expected)


func test_fleeing_passes_the_threat_rather_than_end_in_a_nook():
	cells.region = Rect2i(0, 0, 60, 1)
	cells.update()
	field.flee = true
	field.set_goal(Vector2i(3, 0))
	check_equal(field.get_next_cell(Vector2i(2, 0)), Vector2i(3, 0))
	check_equal(field.get_next_cell(Vector2i(59, 0)), Vector2i(59, 0))
	check_equal(field.get_cost(Vector2i(59, 0)), 56.0)


func test_bad_input_gets_one_error_and_changes_nothing():
	field.set_goals(PackedVector2Array([Vector2(1, 1)]))
	field.set_goals([Vector2.ZERO, "here"])
	check_error("goals[1]", "String")
	field.set_goals(null)
	check_error("goals cannot be null")
	field.set_goal(Vector3(NAN, 0, 0))
	check_error("goal cannot be")
	field.grid = self
	check_error("grid cannot be a Node")
	field.agent_radius = -1
	check_error("agent_radius")
	check_equal(field.get_direction_2d(Vector2.INF), Vector2.ZERO)
	check_error("position")
	check_equal(field.get_cost(4), INF)
	check_error("from")
	check_equal(field.get_goals(), [Vector2(1, 1)])
	check_equal(field.get_cost(Vector2i(1, 4)), 3.0)
	field.grid = null
	check_equal(field.get_next_cell(Vector2i.MAX), Vector2i.MAX)
	check_error("no cells")


func cost_of(path: Array) -> float:
	var cost := 0.0 if path else INF
	for i in range(1, path.size()):
		cost += path[i].distance_to(path[i - 1]) * cells.get_point_weight_scale(path[i])
	return cost
