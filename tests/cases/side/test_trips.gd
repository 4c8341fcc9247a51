extends "side_case.gd"
## What a platformer does on small levels.

const GAP := ["            ", "            ", "            ", "####   #####"]
const STEPS := [
	"#              #",
	"#              #",
	"#          #####",
	"#          #####",
	"#          #####",
	"#      #########",
	"#      #########",
	"################",
]
const SHAFT := [
	"#       #",
	"#       #",
	"#-------#",
	"#       #",
	"#       #",
	"#-------#",
	"#       #",
	"#       #",
	"#########",
]
const LADDER := [
	"#         #",
	"#         #",
	"#####T#####",
	"#    H    #",
	"#    H    #",
	"#    H    #",
	"#    H    #",
	"#    H    #",
	"###########",
]
const CLIFF := [
	"#         #",
	"#         #",
	"####      #",
	"####      #",
	"####      #",
	"####      #",
	"####      #",
	"####      #",
	"###########",
]


func test_it_jumps_a_gap_and_never_rotates():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(10, 2))
	var heard := listen(mover)
	await check_trip(mover, Course.foot(1, 2))
	check_equal(heard, ["jumped", "landed", "arrived", true])
	check_equal(mover.get_parent().transform.x, Vector2.RIGHT)
	check_equal(mover.get_parent().velocity, Vector2.ZERO)


func test_an_order_that_comes_before_the_bake_waits_for_it():
	course = add(Course.new(GAP))
	await check_trip(course.add_enemy(Course.foot(1, 0)), Course.foot(10, 2))


func test_it_jumps_onto_ledges_and_drops_off_them():
	for of_bodies in [false, true]:
		await build(STEPS, of_bodies)
		var mover := course.add_enemy(Course.foot(1, 6), "capsule")
		await check_trip(mover, Course.foot(13, 1))
		var heard := listen(mover)
		await check_trip(mover, Course.foot(8, 4))
		check(not "jumped" in heard, "it walks off the ledge")
		await check_trip(mover, Course.foot(1, 6))


func test_it_keeps_to_slopes_at_its_speed_without_a_jump():
	await build(["            ", "            ", "    /##L    ", "   /####L   ", "############"])
	for form in ["box", "capsule"]:
		var mover := course.add_enemy(Course.foot(1, 3), form)
		mover.jump_height = 0
		mover.max_drop = 0
		var goal := Course.foot(10, 3)
		mover.move_to(goal)
		await ticks(3)
		var expected := (mover.get_remaining_distance() - mover.stop_distance) / mover.speed * 60
		var count := 0
		while not mover.is_finished() and check(mover.get_parent().is_on_floor(), form):
			await ticks()
			count += 1
		check_near(count, expected, 3)
		check(mover.has_arrived())
		mover.get_parent().free()


func test_it_jumps_up_and_drops_down_through_platforms():
	for form in ["box", "capsule"]:
		await build(SHAFT)
		var mover := course.add_enemy(Course.foot(4, 7), form)
		await check_trip(mover, Course.foot(4, 1))
		await check_trip(mover, Course.foot(4, 4))
		await check_trip(mover, Course.foot(2, 7))


func test_it_climbs_a_ladder_both_ways():
	await build(LADDER)
	var mover := course.add_enemy(Course.foot(1, 7))
	mover.jump_height = 0
	mover.max_drop = 0
	for goal in [Course.foot(9, 1), Course.foot(1, 7)]:
		mover.move_to(goal)
		await until(mover.is_climbing, 3)
		await check_trip(mover, goal)
		check(not mover.is_climbing())
	course.grid.ladder_data = ""
	await course.grid.baked
	await check_no_way(mover, Course.foot(9, 1))


func test_it_tries_no_jump_that_is_too_high_or_too_wide():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(1, 2))
	mover.speed = 40
	var heard := listen(mover)
	await check_no_way(mover, Course.foot(10, 2))
	check_equal(heard, ["path_failed", false])
	check_near(mover.get_parent().position, Vector2(62, 48), 8, "it waits at the edge")
	check_equal(mover.get_remaining_distance(), INF)
	mover.speed = 120
	await until(mover.has_arrived, 3, "with more speed it goes on")
	await build(STEPS)
	mover = course.add_enemy(Course.foot(1, 6))
	mover.jump_height = 47
	await check_no_way(mover, Course.foot(13, 1))
	mover.jump_height = 48
	await check_trip(mover, Course.foot(13, 1))


func test_a_ceiling_takes_a_jump_away():
	await build(["############", "#          #", "#          #", "####    ####"])
	var mover := course.add_enemy(Course.foot(1, 2))
	check_equal(mover.query_distance(Course.foot(1, 2), Course.foot(10, 2)), INF)
	await build(["            ", "#          #", "#          #", "####    ####"])
	await check_trip(course.add_enemy(Course.foot(1, 2)), Course.foot(10, 2))


func test_a_deep_drop_is_one_way_and_max_drop_limits_it():
	await build(CLIFF)
	var mover := course.add_enemy(Course.foot(1, 1))
	for too_little in [0, 80]:
		mover.max_drop = too_little
		await check_no_way(mover, Course.foot(8, 7))
		mover.stop()
	mover.max_drop = 96
	await check_trip(mover, Course.foot(8, 7))
	await check_no_way(mover, Course.foot(1, 1))


func test_without_allow_partial_path_it_stays():
	await build(CLIFF)
	var mover := course.add_enemy(Course.foot(9, 7))
	mover.allow_partial_path = false
	await check_no_way(mover, Course.foot(1, 1), 0.2)
	await ticks(20)
	check_near(mover.get_parent().position, Course.foot(9, 7), 0.2)


func test_it_does_not_arrive_under_its_goal():
	await build(CLIFF)
	var mover := course.add_enemy(Course.foot(9, 7))
	await check_no_way(mover, Course.centre(7, 0))
	check_near(mover.get_parent().position, Course.foot(7, 7), 5)
	mover.move_to(Course.centre(5, 6))
	await until(mover.has_arrived, 2, "a point a little above the floor")


func test_tile_layers_and_static_bodies_all_count():
	await build(["    ", "    ", "####"])
	var second := TileMapLayer.new()
	second.tile_set = course.layer.tile_set
	second.position = Vector2(5, -3)
	second.set_cell(Vector2i(6, 1), 0, Vector2i.ZERO)
	course.add_child(second)
	course.add_solid(Vector2(170, -10), Course.box(Rect2(-30, 0, 300, 10))).rotation = -0.1
	course.grid.bake()
	var mover := course.add_enemy(Course.foot(1, 1))
	mover.move_to(Vector2(420, -40))
	await until(mover.has_arrived, 8)
	check_near(mover.get_parent().position, Vector2(418, -35), 4)


func test_it_jumps_over_spikes_and_overridden_cells():
	await build(["            ", "            ", "   ^        ", "############"])
	course.grid.set_cell_override(Vector2i(8, 2), WitsNavGrid2D.CELL_WALL)
	var mover := course.add_enemy(Course.foot(0, 2))
	var heard := listen(mover)
	await check_trip(mover, Course.foot(11, 2))
	check_equal(heard.count("jumped"), 2)
	course.grid.clear_cell_override(Vector2i(8, 2))
	await check_trip(mover, Course.foot(0, 2))
	check_equal(heard.count("jumped"), 3)


func test_it_goes_on_when_a_bridge_is_built_and_stops_when_it_is_gone():
	await build(["                ", "                ", "####        ####"])
	var mover := course.add_enemy(Course.foot(1, 1))
	await check_no_way(mover, Course.foot(14, 1))
	course.paint(7, 2, "#")
	course.paint(8, 2, "#")
	course.grid.rebake_region(Rect2(112, 32, 32, 16))
	await until(mover.has_arrived, 4)
	mover.move_to(Course.foot(1, 1))
	await ticks(2)
	course.paint(7, 2, " ")
	course.paint(8, 2, " ")
	course.grid.rebake_region(Rect2(112, 32, 32, 16))
	await until(mover.is_finished, 4)
	check_equal(mover.get_status(), WitsMover2D.STATUS_NO_PATH)
	check_near(mover.get_parent().position.y, 32.0, 0.2)


func test_a_rebake_gives_the_edges_of_a_whole_bake():
	await build(Course.generate(3, 80))
	var mover := course.add_enemy(Vector2.ZERO)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for edit in 12:
		mover._get_edges()
		var at := Vector2i(random.randi_range(1, 78), random.randi_range(4, 18))
		course.paint(at.x, at.y, "# -"[edit % 3])
		course.grid.rebake_region(Rect2(at * 16, Vector2(16, 16)))
	var repaired: Array = mover._get_edges()
	course.grid.free()
	course.grid = WitsNavGrid2D.new()
	course.grid.side_view = true
	course.grid.ladder_data = "ladder"
	await add(course.grid, course).baked
	check(repaired.size() > 100 and repaired == mover._get_edges())


func test_it_follows_a_level_that_is_moved():
	await build(STEPS)
	var mover := course.add_enemy(Course.foot(1, 6))
	course.position = Vector2(1000, -333)
	await ticks(3)
	await check_trip(mover, course.position + Course.foot(13, 1))


func test_acceleration_and_a_slow_clock_do_not_spoil_a_jump():
	await build(STEPS)
	var mover := course.add_enemy(Course.foot(1, 6))
	mover.acceleration = 150
	Engine.time_scale = 0.6
	await check_trip(mover, Course.foot(13, 1), 20)
	await check_trip(mover, Course.foot(1, 6), 20)


func test_a_script_can_move_the_body_with_its_velocity():
	await build(STEPS)
	var mover := course.add_enemy(Course.foot(1, 6))
	var body: CharacterBody2D = mover.get_parent()
	mover.move_parent = false
	mover.move_to(Course.foot(13, 1))
	for tick in 300:
		await get_tree().physics_frame
		body.velocity = mover.get_velocity()
		body.move_and_slide()
	check(mover.has_arrived())
	check_near(body.position, Course.foot(13, 1), 5)


func test_a_flyer_shares_the_level():
	await build(["    #    ", "    #    ", "    #    ", "    #    ", "#########"])
	var mover := course.add_enemy(Course.foot(1, 2))
	var body: CharacterBody2D = mover.get_parent()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	body.get_child(0).position = Vector2.ZERO
	mover.radius = 12
	mover.move_to(Course.centre(7, 1))
	await until(mover.has_arrived, 5, "it flies over the wall")
	check_near(body.position, Course.centre(7, 1), 5)
	check_equal(body.rotation, 0.0)
	body.motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	mover.hold()
	await until(body.is_on_floor, 1, "it falls once it is grounded")


func test_questions_are_answered_by_its_jumps():
	await build(CLIFF)
	var mover := course.add_enemy(Course.foot(1, 1))
	var path := mover.query_path(Course.foot(1, 1), Course.foot(8, 7))
	check_near(path[0], Course.foot(1, 1), 0.01)
	check_near(path[-1], Course.foot(8, 7), 0.01)
	check_equal(mover.query_path(Course.foot(8, 7), Course.foot(1, 1)).size(), 0)
	check_near(mover.query_nearest_point(Course.centre(8, 6)), Course.foot(8, 7), 0.01)
	mover.move_to(Course.foot(8, 7))
	await ticks(4)
	var left := mover.get_current_path()
	var length := 0.0
	for index in left.size() - 1:
		length += left[index].distance_to(left[index + 1])
	check_near(mover.get_remaining_distance(), length, 0.5)
	check_near(length, mover.query_distance(Course.foot(1, 1), Course.foot(8, 7)), 9)


func test_a_missing_ladder_layer_is_an_error():
	await build(GAP)
	course.grid.ladder_data = "rungs"
	await ticks(4)
	check_error("rungs", "ladder_data")


func test_it_does_not_bounce_at_the_top_of_a_ladder():
	await build(["   ", "   ", "#T#", " H ", " H ", " H ", "###"])
	for speed in [120, 200, 300]:
		var mover := course.add_enemy(Course.foot(1, 5))
		mover.speed = speed
		mover.move_to(Course.foot(1, 1))
		var highest := INF
		for tick in 60:
			await ticks()
			highest = minf(highest, mover.get_parent().position.y)
		check(mover.has_arrived())
		check_near(highest, Course.foot(1, 1).y, 1.0)
