extends "recipe_case.gd"

const TOWER := Vector2i(17, 3)


func _init():
	seed(1)


func test_the_knight_moves_within_its_range_and_the_fog_follows():
	await open("hex_tactics")
	check(group("orcs").all(func(orc): return not orc.visible))
	var offered: Array = node("Moves").get_used_cells()
	check(Vector2i(6, 4) not in offered and Vector2i(5, 4) in offered)
	check_equal(node("Fog").get_cell_atlas_coords(Vector2i(7, 4)), node("Fog").UNKNOWN)
	await _play(Vector2i(4, 4))
	check_equal(lesson.knight.cell, Vector2i(4, 4))
	check_equal(node("Fog").get_cell_source_id(Vector2i(7, 4)), -1, "in view:")
	check_equal(node("Fog").get_cell_atlas_coords(Vector2i(0, 7)), node("Fog").REMEMBERED)


func test_clicks_on_itself_on_a_mountain_and_off_the_board_leave_the_game_playable():
	await open("hex_tactics")
	for cell in [Vector2i(1, 5), Vector2i(3, 5), Vector2i(3, 5), Vector2i(4, -1)]:
		await _play(cell)
		check(lesson.grid.is_walkable(lesson.knight.position))


func test_an_orc_attacks_on_sight_and_flees_when_hurt():
	await open("hex_tactics")
	var orc = node("Orc1")
	for other in group("orcs").slice(1):
		other.free()
	while lesson.knight.health == 6.0:
		await _play(Vector2i(7, 4))
	check(orc.cell in node("Tiles").get_surrounding_cells(lesson.knight.cell))
	await _play(orc.cell)
	check_equal([orc.health, lesson.knight.health], [1.0, 5.0])
	check(orc.cell not in node("Tiles").get_surrounding_cells(lesson.knight.cell))


func test_the_tower_can_be_reached_and_no_two_pieces_share_a_cell():
	await open("hex_tactics")
	while not ending():
		var beside: Array = node("Tiles").get_surrounding_cells(lesson.knight.cell)
		var foes := group("orcs").filter(func(orc): return orc.cell in beside)
		await _play(foes[0].cell if foes else TOWER)
		var cells := {}
		for unit in group("units"):
			cells[unit.cell] = true
		check_equal(cells.size(), group("units").size())
	check_equal(ending(), "You found the tower")


func _play(cell: Vector2i):
	await click(lesson.grid.cell_to_world(cell))
	await until(func(): return lesson.is_your_turn or ending() != "", 5.0, "the orcs' turn")
