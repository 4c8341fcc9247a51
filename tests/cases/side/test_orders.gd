extends "side_case.gd"
## A platformer's orders and signals, among a player, others and things that were not baked.

const HALL := [
	"#                      #",
	"#                      #",
	"#                      #",
	"#                      #",
	"#                      #",
	"########################",
]
const GAP := ["            ", "            ", "            ", "####   #####"]
const PIT := [
	"#              #",
	"#              #",
	"#              #",
	"######   #######",
	"######   #######",
	"######   #######",
	"######   #######",
	"######   #######",
	"################",
]


## Runs a player for some ticks, as the engine's template does.
func play(player: CharacterBody2D, count: int, speed: float, jumps := false):
	for tick in count:
		await get_tree().physics_frame
		player.velocity.x = speed
		player.velocity.y += 980.0 / 60
		if jumps and player.is_on_floor():
			player.velocity.y = -300
		player.move_and_slide()


func test_it_stays_under_a_player_who_jumps():
	await build(HALL)
	var player := course.add_body(Course.foot(12, 4))
	var mover := course.add_enemy(Course.foot(2, 4))
	var heard := listen(mover)
	mover.follow(player)
	await play(player, 300, 0, true)
	check_equal(heard, ["arrived", true])
	check_near(mover.get_parent().position, Course.foot(12, 4), 5)


func test_it_does_not_dive_into_a_pit_that_the_player_jumps():
	await build(PIT)
	var player := course.add_body(Course.foot(4, 2))
	var mover := course.add_enemy(Course.foot(4, 2))
	var heard := listen(mover)
	mover.follow(player)
	await play(player, 14, 100)
	await play(player, 36, 100, true)
	await play(player, 30, 100)
	await play(player, 90, 0)
	check(player.position.x > 150 and player.position.y < 49, "the player is across")
	check_near(mover.get_parent().position, player.position, 9)
	check(not "path_failed" in heard)


func test_a_follower_with_no_way_is_told_once():
	await build(["#      #   ", "#      #   ", "#      #   ", "#      #   ", "###########"])
	var player := course.add_body(Course.foot(9, 3))
	var mover := course.add_enemy(Course.foot(2, 3))
	var heard := listen(mover)
	mover.follow(player)
	await play(player, 300, 0, true)
	check_equal(heard, ["path_failed", false])


func test_an_order_in_the_air_waits_for_the_landing():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(1, 2))
	mover.move_to(Course.foot(10, 2))
	await mover.jumped
	await ticks(5)
	mover.move_to(Course.foot(0, 2))
	await mover.landed
	check(mover.get_parent().position.x > 100, "it has ended its jump")
	await check_trip(mover, Course.foot(0, 2))


func test_a_jump_outlasts_its_order_unless_a_script_moves_the_body():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(1, 2))
	var body: CharacterBody2D = mover.get_parent()
	var target: Node2D = add(Node2D.new())
	target.position = Course.foot(10, 2)
	var heard := listen(mover)
	mover.follow(target)
	await mover.jumped
	target.free()
	await ticks(60)
	check_equal(heard, ["jumped", "target_lost", false, "landed"])
	check(body.is_on_floor() and body.position.x > 100 and body.velocity == Vector2.ZERO)
	mover.move_to(Course.foot(1, 2))
	await mover.jumped
	await ticks(3)
	mover.stop()
	body.position = Vector2(0, -100)
	await ticks(5)
	check_equal(body.position, Vector2(0, -100))


func test_it_passes_waypoints_without_a_stop():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(0, 2))
	var passed := []
	mover.waypoint_reached.connect(func(): passed.append(mover.get_parent().position.x))
	var heard := listen(mover)
	for x in [2, 8, 11]:
		mover.queue_move_to(Course.foot(x, 2))
	await ticks(2)
	var whole := mover.query_distance(Course.foot(0, 2), Course.foot(11, 2))
	check_near(mover.get_remaining_distance(), whole, 5)
	while not mover.is_finished():
		check(mover.get_velocity().x > 0, "it keeps going")
		await ticks()
	check_equal(heard, ["jumped", "landed", "arrived", true])
	check_equal(passed.size(), 3)


func test_it_hops_over_a_crate_and_is_stuck_at_a_wall_that_was_not_baked():
	await build(HALL)
	course.add_solid(Course.foot(8, 4), Course.box(Rect2(-20, -16, 40, 16)))
	var mover := course.add_enemy(Course.foot(2, 4))
	var heard := listen(mover)
	await check_trip(mover, Course.foot(14, 4))
	check(not "stuck" in heard)
	var wall := course.add_solid(Course.foot(17, 4), Course.box(Rect2(-8, -200, 16, 200)))
	mover.move_to(Course.foot(21, 4))
	await ticks(300)
	check_equal(heard.count("stuck"), 1)
	check_equal(mover.get_status(), WitsMover2D.STATUS_STUCK)
	wall.free()
	await until(mover.has_arrived, 3)


func test_a_jump_that_keeps_failing_is_stuck():
	await build(["#        #", "#        #", "#     ####", "#     ####", "##########"])
	course.add_solid(Vector2(0, 30), Course.box(Rect2(0, 0, 96, 4)))
	var mover := course.add_enemy(Course.foot(2, 3))
	var heard := listen(mover)
	mover.move_to(Course.foot(8, 1))
	await ticks(400)
	check_equal(heard.count("stuck"), 1)


func test_one_who_falls_out_of_the_level_has_no_way():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(5, 0))
	await check_no_way(mover, Course.foot(10, 2), 2)


func test_it_arrives_at_a_solid_player():
	await build(HALL)
	var player := course.add_body(Course.foot(12, 4))
	var mover := course.add_enemy(Course.foot(2, 4))
	mover.get_parent().collision_mask |= Course.BODY_LAYER
	var heard := listen(mover)
	mover.follow(player)
	await ticks(240)
	check_equal(heard, ["arrived", true])


func test_a_large_stop_distance_reaches_across_a_gap():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(0, 2))
	mover.stop_distance = 120
	var heard := listen(mover)
	mover.move_to(Course.centre(10, 2))
	await until(mover.is_finished, 2)
	check_equal(heard, ["arrived", true])


func test_followers_line_up_and_all_finish():
	for is_solid in [false, true]:
		await build(HALL)
		var player := course.add_body(Course.foot(20, 4))
		var movers := []
		for index in 5:
			movers.append(course.add_enemy(Course.foot(2 + index * int(is_solid), 4)))
			movers[-1].get_parent().collision_mask |= Course.BODY_LAYER * int(is_solid)
			movers[-1].follow(player)
		await ticks(360)
		var places := movers.map(func(mover): return mover.get_parent().position.x)
		places.sort()
		check(movers.all(func(mover): return mover.is_finished()), "all have their result")
		for index in 4:
			check_near(places[index + 1] - places[index], 15.0, 4, "the space between two")


func test_solid_bodies_that_meet_head_on_get_past():
	await build(HALL)
	var movers := [course.add_enemy(Course.foot(2, 4)), course.add_enemy(Course.foot(20, 4))]
	for index in 2:
		movers[index].get_parent().collision_mask |= Course.BODY_LAYER
		movers[index].move_to(movers[1 - index].get_parent().position)
	await until(func(): return movers[0].has_arrived() and movers[1].has_arrived(), 8)


func test_it_plans_again_after_a_spring_and_a_teleport():
	await build(HALL)
	var mover := course.add_enemy(Course.foot(2, 4))
	var body: CharacterBody2D = mover.get_parent()
	mover.move_to(Course.foot(20, 4))
	await ticks(10)
	body.velocity.y = -300
	await ticks(18)
	check_near(80 - body.position.y, 46.0, 4, "the height of the throw")
	body.position = Course.foot(22, 1)
	await check_trip(mover, Course.foot(20, 4))


func test_it_goes_to_the_nearest_goal_of_a_flow_field():
	await build(PIT)
	var field := WitsFlowField.new()
	field.set_goals([Course.centre(14, 2), Course.centre(10, 2)])
	var mover := course.add_enemy(Course.foot(1, 2))
	mover.follow_flow_field(field)
	await until(mover.has_arrived, 5)
	check_near(mover.get_parent().position, Course.foot(10, 2), 5)


func test_sight_can_pass_platforms_but_not_the_wall_behind():
	for of_bodies in [false, true]:
		await build(["     ", "-----", "     ", "--###", "     "], of_bodies)
		var sensor := WitsSightSensor2D.new()
		sensor.position = Course.centre(0, 0)
		sensor.occlusion_mask = Course.LEVEL_LAYER
		course.add_child(sensor)
		var target: Node2D = add(Node2D.new())
		target.position = Course.centre(0, 4)
		await ticks(3)
		check(not sensor.has_line_of_sight(target))
		sensor.see_through_platforms = true
		check(sensor.has_line_of_sight(target))
		target.position = Course.centre(4, 4)
		check(not sensor.has_line_of_sight(target))


func test_a_push_knocks_it_back_and_up_and_it_goes_on():
	await build(HALL)
	var mover := course.add_enemy(Course.foot(10, 4))
	var body: CharacterBody2D = mover.get_parent()
	var heard := listen(mover)
	mover.push(Vector2(-200, 0))
	await ticks(60)
	check_near(Course.foot(10, 4).x - body.position.x, 100 * mover.push_time, 3)
	check_equal(body.velocity, Vector2.ZERO)
	var start := body.position
	mover.move_to(Course.foot(20, 4))
	mover.push(Vector2(-100, -245))
	await ticks(15)
	check_near(body.position - start, Vector2(-25, -30), 4, "the top of the throw")
	await until(mover.has_arrived, 5)
	check_equal(heard, ["landed", "arrived", true])


func test_it_falls_without_an_order_only_with_idle_gravity():
	await build(HALL)
	var mover := course.add_enemy(Course.foot(10, 1))
	await ticks(10)
	check_near(mover.get_parent().position, Course.foot(10, 1), 0.1)
	mover.idle_gravity = true
	await until(mover.get_parent().is_on_floor, 1)


func test_its_sprite_flips_toward_where_it_goes():
	await build(GAP)
	var mover := course.add_enemy(Course.foot(10, 2))
	var sprite: Sprite2D = add(Sprite2D.new(), mover.get_parent())
	var looks_left := func(): return sprite.flip_h != (sprite.global_transform.x.x < 0)
	mover.facing_mode = WitsMover2D.FACING_FLIP
	await check_trip(mover, Course.foot(1, 2))
	check(looks_left.call())
	mover.face(Course.foot(10, 2))
	await ticks(2)
	check(not looks_left.call())
	check_equal(mover.get_parent().rotation, 0.0)
