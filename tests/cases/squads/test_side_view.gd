extends "res://cases/side/side_case.gd"
## Squads and companions in a platformer.

const LEVEL := [
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                             ##       #",
	"#                       ########       #",
	"############   #################       #",
	"############   #################       #",
	"############   #########################",
]
const FLOOR := [
	"#                              #",
	"#                              #",
	"#                              #",
	"#                              #",
	"################################",
]

var squad: WitsSquad
var told := []


func add_squad(places: Array) -> Array:
	squad = add(WitsSquad.new())
	squad.arrived.connect(told.append.bind("arrived"))
	squad.path_failed.connect(told.append.bind("path_failed"))
	squad.teleported.connect(func(agent): told.append(agent.position))
	for place in places:
		squad.add(course.add_enemy(place).get_parent())
	return squad.get_members()


func add_player(feet: Vector2) -> WitsMover2D:
	var mover := course.add_enemy(feet)
	mover.speed = 100
	mover.keep_apart = false
	return mover


func check_row(bodies: Array, y: float):
	for body in bodies:
		check(body.is_on_floor() and absf(body.position.y - y) < 1, "it is at %s" % body.position)
		var is_near := func(it): return it.position.distance_to(body.position) < 14
		check_equal(bodies.filter(is_near).size(), 1, "at %s:" % body.position)


func test_units_jump_a_pit_and_form_a_row_at_the_goal():
	await build(LEVEL)
	var units := add_squad([2, 4, 6, 8].map(func(x): return Course.foot(x, 7)))
	squad.move_to(Course.centre(19, 4))
	await until(func(): return not told.is_empty(), 8)
	check_equal(told, ["arrived"])
	check_row(units, Course.foot(19, 7).y)
	var middle: float = units.reduce(func(sum, it): return sum + it.position.x / 4, 0.0)
	check_near(middle, Course.foot(19, 7).x, 4)


func test_those_who_do_not_fit_on_a_platform_stand_next_to_it():
	await build(LEVEL)
	var units := add_squad([16, 18, 20, 22].map(func(x): return Course.foot(x, 7)))
	squad.move_to(Course.foot(30.5, 5))
	await until(func(): return not told.is_empty(), 8)
	check_equal(told, ["arrived"])
	for unit in units:
		check_near(unit.position, squad.get_place(unit), 6)
		check(unit.position.x > 24 * 16 and unit.position.x < 32 * 16, "at %s" % unit.position)


func test_a_goal_out_of_reach_fails():
	await build(LEVEL)
	var units := add_squad([Course.foot(36, 9), Course.foot(38, 9)])
	squad.move_to(Course.foot(20, 7))
	await until(func(): return not told.is_empty(), 8)
	check_equal(told, ["path_failed"])
	check_row(units, Course.foot(36, 9).y)


func test_companions_follow_over_a_pit_and_up_steps_and_rest_behind_the_leader():
	await build(LEVEL)
	var player := add_player(Course.foot(7, 7))
	var dogs := add_squad([Course.foot(4, 7), Course.foot(2, 7)])
	squad.follow(player.get_parent())
	for goal in [Course.foot(22, 7), Course.foot(29, 6), Course.foot(5, 7)]:
		var way := signf(goal.x - player.get_parent().position.x)
		await check_trip(player, goal)
		await ticks(150)
		check_row(dogs + [player.get_parent()], goal.y)
		for dog in dogs:
			var behind: float = (goal.x - dog.position.x) * way
			check(behind > 20 and behind < 80, "%s behind %s" % [behind, goal])


func test_a_companion_keeps_the_leaders_pace_and_stays_while_that_jumps_on_the_spot():
	await build(FLOOR)
	var player: Node2D = add(Node2D.new())
	player.position = Course.foot(4, 3)
	var dog: Node2D = add_squad([Course.foot(2, 3)])[0]
	squad.follow(player)
	for i in 200:
		var before := dog.position.x
		player.position.x += 1.0
		await ticks()
		if i > 100:
			check_near((dog.position.x - before) * 60, 60, 25, "its speed:")
	await ticks(90)
	var rest := dog.position
	for i in 40:
		player.position.y += (i - 19.5) * 0.2
		await ticks()
		check_near(dog.position, rest, 0.1)


func test_a_companion_lets_the_leader_pass_or_backs_away_when_it_is_solid():
	for is_solid in [false, true]:
		await build(FLOOR)
		var player := course.add_body(Course.foot(20, 3))
		player.collision_mask |= Course.BODY_LAYER * int(is_solid)
		var dog: Node2D = add_squad([Course.foot(16, 3)])[0]
		squad.follow(player)
		await ticks(60)
		for i in 120:
			await get_tree().physics_frame
			player.velocity = Vector2(-80, 10)
			player.move_and_slide()
		check_near(player.position.x, Course.foot(10, 3).x, 12, "solid: %s" % is_solid)
		await ticks(60)
		check_near(dog.position.x - player.position.x, -34 if is_solid else 34, 16)


func test_a_companion_that_is_left_behind_lands_on_the_leaders_floor():
	await build(LEVEL)
	var player := add_player(Course.foot(18, 7))
	var dog: CharacterBody2D = add_squad([Course.foot(36, 9)])[0]
	squad.teleport_distance = 150
	squad.follow(player.get_parent())
	await ticks(30)
	check_equal(told, [], "the leader has left no trail:")
	await check_trip(player, Course.foot(22, 7))
	await ticks(60)
	if check_equal(told.size(), 1):
		check_near(told[0], Course.foot(18.5, 7), 16)
	check_row([dog, player.get_parent()], Course.foot(22, 7).y)
	check_near(dog.position.x, Course.foot(20, 7).x, 16)
