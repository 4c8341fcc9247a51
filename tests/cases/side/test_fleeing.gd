extends "side_case.gd"
## A platformer that follows a flow field with `flee`.

const AIR := "#                            #"
const GROUND := "##############################"
const HALL := [AIR, AIR, AIR, AIR, AIR, GROUND]

var field: WitsFlowField


func add_coward(feet: Vector2, threats: Array) -> WitsMover2D:
	field = WitsFlowField.new()
	field.flee = true
	field.set_goals(threats)
	var mover := course.add_enemy(feet)
	mover.follow_flow_field(field)
	return mover


func test_it_runs_away_even_when_the_other_side_has_more_room():
	await build(HALL)
	var mover := add_coward(Course.foot(6, 4), [Course.centre(8, 4)])
	await until(mover.has_arrived, 3)
	await ticks(60)
	check_near(mover.get_parent().position, Course.foot(1, 4), 8)


func test_it_runs_past_a_threat_that_has_cornered_it():
	await build(HALL)
	var mover := add_coward(Course.foot(3, 4), [Course.centre(12, 4)])
	await until(mover.has_arrived, 3)
	field.set_goal(Course.centre(4, 4))
	await ticks(300)
	check_near(mover.get_parent().position, Course.foot(28, 4), 8)


func test_it_stays_between_two_threats():
	await build(HALL)
	var mover := add_coward(Course.foot(15, 4), [Course.centre(8, 4), Course.centre(22, 4)])
	await ticks(120)
	check_near(mover.get_parent().position, Course.foot(15, 4), 8)


func test_it_jumps_a_pit_and_climbs_a_ladder_to_get_away():
	await build(
		[
			"####################",
			"#                  #",
			"#                  #",
			"#################T##",
			"#                H #",
			"#                H #",
			"#                H #",
			"#                H #",
			"#                H #",
			"########  ##########",
		]
	)
	var mover := add_coward(Course.foot(5, 8), [Course.centre(2, 8)])
	await until(mover.has_arrived, 10)
	check_near(mover.get_parent().position, Course.foot(1, 2), 8)


func test_it_does_not_flee_into_a_pit_that_it_cannot_leave():
	var shaft := "############                 #"
	await build([AIR, AIR, shaft, shaft, shaft, shaft, shaft, GROUND])
	var mover := add_coward(Course.foot(5, 1), [Course.centre(2, 1)])
	await ticks(180)
	check_near(mover.get_parent().position, Course.foot(11, 1), 8)


func test_it_runs_from_a_threat_that_stands_where_it_cannot_go():
	await build([AIR, "#####", AIR, AIR, AIR, AIR, AIR, GROUND])
	var mover := add_coward(Course.foot(5, 6), [Course.centre(3, 0)])
	await until(mover.has_arrived, 6)
	check_near(mover.get_parent().position, Course.foot(28, 6), 8)
