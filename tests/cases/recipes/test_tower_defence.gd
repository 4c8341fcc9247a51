extends "recipe_case.gd"


func _init():
	tick_limit = 60 * 200


func test_without_towers_ten_creeps_reach_the_castle_and_it_falls():
	await open("tower_defence")
	var gaps := []
	lesson.child_exiting_tree.connect(
		func(creep):
			if creep.is_in_group("creeps") and not ending():
				gaps.append(creep.position.distance_to(_at(22, 8)))
	)
	await until(func(): return ending() == "The castle has fallen", 30.0)
	check(gaps.size() >= 9 and gaps.max() < 48.0, "lives are lost at the castle: %s" % [gaps])


func test_a_tower_that_would_shut_the_way_is_refused_and_a_sold_one_frees_its_cell():
	await open("tower_defence")
	for cell in [[1, 2], [2, 2], [2, 3], [2, 4], [1, 4], [1, 3], [22, 8], [8, 2], [5, -1]]:
		await click(_at(cell[0], cell[1]))
	check_equal(
		lesson.towers.keys(), [Vector2i(1, 2), Vector2i(2, 2), Vector2i(2, 3), Vector2i(2, 4)]
	)
	await click(_at(2, 3))
	await click(_at(1, 4))
	check(Vector2i(1, 4) in lesson.towers and not Vector2i(2, 3) in lesson.towers)
	check(status().begins_with("Gold 20"), status())


func test_a_maze_built_among_the_creeps_holds_all_the_waves():
	await open("tower_defence")
	var plan := []
	for column in [
		[8, range(4, 10)], [10, range(10, 1, -1)], [13, range(1, 10)], [17, range(10, 2, -1)]
	]:
		plan += column[1].map(func(y): return Vector2i(column[0], y))
	var in_towers := 0
	while not ending():
		var open_cells := plan.filter(func(cell): return not cell in lesson.towers)
		if open_cells and lesson.gold >= lesson.PRICE:
			await click(_at(open_cells[0].x, open_cells[0].y))
		await ticks(10)
		for creep in group("creeps"):
			in_towers += int(lesson.grid.world_to_cell(creep.position) in lesson.towers)
	check_equal(ending(), "The castle stands", status())
	check_equal(in_towers, 0, "creeps inside towers:")


func _at(x: int, y: int) -> Vector2:
	return Vector2(x * 48 + 24, y * 48 + 96)
