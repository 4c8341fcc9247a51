extends "squad_case.gd"
## Shared values and roles. The 2D file runs the same.

var brains := []


func add_guards(places: Array, key := "target") -> Array:
	var guards := places.map(func(x): return add_unit(x, 0))
	brains = guards.map(add_brain)
	add_squad(guards).shared_keys = [key]
	return guards


func values(key := "target") -> Array:
	return brains.map(func(it): return it.get_value(key))


func test_news_reaches_those_in_range_after_the_delay_and_is_not_passed_on():
	var guards := add_guards([0, 6, 12])
	var enemy := add_marker(0, 3)
	squad.alert_radius = 8 * unit
	squad.alert_delay = 0.5
	brains[0].set_value("target", enemy)
	await ticks(28)
	check_equal(values(), [enemy, null, null])
	await ticks(60)
	check_equal(values(), [enemy, enemy, null])
	guards[2].position = at(7, 0)
	await ticks()
	check_equal(values(), [enemy, enemy, enemy])
	brains[0].set_value("target", null)
	await ticks(32)
	check_equal(values(), [null, null, null])


func test_one_who_dies_before_the_delay_tells_nobody():
	var guards := add_guards([0, 2])
	squad.alert_delay = 0.5
	brains.pop_front().set_value("target", add_marker(0, 3))
	await ticks(10)
	guards[0].free()
	await ticks(60)
	check_equal(values(), [null])


func test_a_member_keeps_its_own_target_and_takes_anothers_when_that_is_gone():
	add_guards([0, 2])
	var enemies := [add_marker(0, 3), add_marker(2, 3)]
	for i in 2:
		brains[i].set_value("target", enemies[i])
	await ticks(3)
	check_equal(values(), enemies)
	enemies[0].free()
	await ticks(2)
	check_equal(values(), [enemies[1], enemies[1]])


func test_one_who_was_told_and_then_sees_for_itself_keeps_the_target():
	var guards := add_guards([0, 10])
	for i in 2:
		var sensor := make("WitsRangeSensor")
		sensor.state_machine = brains[i]
		sensor.target_group = "thieves"
		sensor.radius = 4 * unit
		add(sensor, guards[i])
	var thief := add_marker(-2, 0)
	thief.add_to_group("thieves")
	await ticks(20)
	check_equal(values(), [thief, thief])
	guards[1].position = at(-4, 0)
	await ticks(20)
	guards[0].position = at(30, 0)
	await ticks(20)
	check_equal(values(), [thief, thief])


func test_the_newest_plain_value_wins_and_a_recruit_changes_nothing():
	add_guards([0, 2], "alarm")
	brains[0].set_value("alarm", true)
	await ticks(2)
	var recruit := add_unit(4, 0)
	brains.append(add_brain(recruit))
	brains[2].set_value("alarm", false)
	squad.add(recruit)
	await ticks(2)
	check_equal(values("alarm"), [true, true, true])
	brains[1].set_value("alarm", false)
	await ticks(2)
	check_equal(values("alarm"), [false, false, false])


func test_roles_are_limited_and_free_themselves():
	var guards := add_guards([0, 2, 4, 6])
	var claim := func():
		return range(4).map(func(i): return squad.claim_role(guards[i], &"flank", 2))
	check_equal(claim.call(), [true, true, false, false])
	check_equal(values("role"), [&"flank", &"flank", null, null])
	check(squad.claim_role(guards[0], &"cover", 1))
	check(squad.claim_role(guards[2], &"flank", 2))
	guards[1].process_mode = Node.PROCESS_MODE_DISABLED
	check_equal(claim.call(), [true, false, true, false])
	guards[2].free()
	check_equal(claim.call(), [true, false, false, true])
	squad.release_role(guards[0])
	check_equal([squad.get_role(guards[0]), brains[0].get_value("role")], [&"", null])
