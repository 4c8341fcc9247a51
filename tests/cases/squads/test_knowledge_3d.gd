extends "squad_case.gd"
## Shared values and roles. The 2D file runs the same.


class Claimer:
	extends Node
	var claim: Callable

	func enter_state():
		claim.call()


class Flanker:
	extends WitsAction
	signal done
	var claim: Callable

	func run():
		await get_tree().physics_frame
		claim.call()
		await done


class Volunteer:
	extends WitsAction
	var claim: Callable

	func can_run():
		return claim.call()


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


func test_the_members_follow_a_group_and_calls_still_count():
	var guards := add_block(4, 4, Vector2.ZERO)
	for guard in guards.slice(0, 3):
		guard.add_to_group("guards")
	add_squad([]).member_group = &"guards"
	check(squad.claim_role(guards[2], &"flank"), "before its first tick")
	check_equal(squad.get_members(), guards.slice(0, 3))
	var parent: Node = guards[2].get_parent()
	guards[0].remove_from_group("guards")
	squad.remove(guards[1])
	parent.remove_child(guards[2])
	guards[3].add_to_group("guards")
	var brain := add_brain(guards[3])
	squad.hold()
	await ticks(3)
	check_equal(brain.get_value("order"), &"hold")
	check_equal(squad.get_members(), guards.slice(2))
	parent.add_child(guards[2])
	add_marker(9, 9).add_to_group("guards")
	await ticks(3)
	check_error("has no mover")
	squad.member_group = &""
	check_equal(squad.get_members(), [])


## A member whose machine has [param state] and a second state, "Idle". It has not started.
func add_recruit(state: Node, holder: Callable = func(): return null) -> Node:
	var guard := add_unit(squad.get_members().size() * 2, 0)
	var machine := CustomStateMachine.new()
	machine.autostart = false
	state.claim = func(): return squad.claim_role(guard, &"flank", 1, holder.call())
	machine.add_child(state)
	add(Node.new(), machine).name = "Idle"
	brains.append(add(machine, guard))
	squad.add(guard)
	return guard


func test_a_role_is_free_again_when_the_state_that_claimed_it_exits():
	add_squad([])
	var guards := [add_recruit(Claimer.new()), add_recruit(Claimer.new())]
	brains[0].start()
	await ticks(3)
	check_equal(values("role"), [&"flank", null])
	brains[0].change_state("Idle")
	check_equal(values("role"), [null, null])
	brains[1].start()
	check_equal(guards.map(squad.get_role), [&"", &"flank"])
	brains[1].free()
	await ticks(2)
	check(squad.claim_role(guards[0], &"flank"))


func test_a_role_that_a_task_claims_after_an_await_ends_with_that_run():
	add_squad([])
	var task := Flanker.new()
	task.cooldown = 5.0
	var guard := add_recruit(task)
	brains[0].start()
	await ticks(4)
	check_equal(squad.get_role(guard), &"flank")
	task.done.emit()
	await ticks()
	check_equal([squad.get_role(guard), values("role")], [&"", [null]])


func test_tasks_that_claim_a_role_in_their_gates_take_turns():
	add_squad([])
	var runners := []
	for i in 3:
		var task := Volunteer.new()
		task.duration = 0.2
		task.cooldown = 5.0
		task.entered.connect(func(): runners.append(i))
		task.exited.connect(func(): runners.append(-1))
		add_recruit(task)
		brains[i].start()
	await ticks(60)
	check_equal(runners, [0, -1, 1, -1, 2, -1])
	check_equal(values("role"), [null, null, null])


func test_a_role_from_outside_or_for_the_whole_machine_outlasts_a_state():
	add_squad([])
	var guards := [add_recruit(Claimer.new()), add_recruit(Claimer.new(), func(): return brains[1])]
	squad.claim_role(guards[0], &"flank")
	for i in 2:
		brains[i].start()
		brains[i].change_state("Idle")
		await ticks(2)
		check_equal(squad.get_role(guards[i]), &"flank")
		squad.release_role(guards[i])
	check(not squad.claim_role(guards[0], &"flank", 1, brains[1]))
	check_error("state is not in the agent's")
