extends "side_case.gd"
## Settings that a side view cannot use.

const HALL := ["#        #", "#        #", "##########"]


func add_two_walkers():
	for x in [1, 2]:
		course.add_enemy(Course.foot(x, 1)).move_to(Course.foot(4, 1))
	await ticks(5)


func test_a_breakable_wall_gives_one_warning():
	await build(HALL)
	await add_two_walkers()
	for y in 2:
		course.grid.set_cell_override(Vector2i(7, y), WitsNavGrid2D.CELL_WALL, 5.0)
		await ticks(3)
	check_warning("breakable wall")


func test_a_cost_gives_a_warning_only_once_there_is_a_platformer():
	await build(HALL)
	course.grid.set_cell_override(Vector2i(7, 1), WitsNavGrid2D.CELL_FLOOR, 5.0)
	var flyer := course.add_enemy(Course.foot(1, 1))
	flyer.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	flyer.move_to(Course.centre(4, 1))
	await ticks(5)
	check_equal(take_errors().size(), 0)
	await add_two_walkers()
	check_warning("cost_data")


func test_a_link_gives_one_warning():
	await build(HALL)
	course.add_child(NavigationLink2D.new())
	await add_two_walkers()
	check_warning("NavigationLink2D")


func test_cell_by_cell_gives_a_warning():
	await build(HALL)
	var mover := course.add_enemy(Course.foot(1, 1))
	mover.cell_by_cell = true
	await check_trip(mover, Course.foot(4, 1))
	check_warning("cell_by_cell")


func test_a_forgotten_side_view_is_named_by_the_grid_and_the_mover():
	await build(HALL)
	var mover := course.add_enemy(Course.foot(1, 1))
	for is_side_view in [true, false]:
		course.grid.side_view = is_side_view
		for node in [course.grid, mover]:
			check_equal("side_view" in str(node._get_warnings()), not is_side_view)
