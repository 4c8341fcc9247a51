extends "lesson_case.gd"


func test_the_highest_task_of_the_tree_breaks_in():
	await open("11_behavior_tree")
	var guard = node("Guard")
	check_equal(_lit(), ["Patrol"])
	await walk(node("Hero"), [Vector2(0, 1)], func(): return _lit() != ["Patrol"])
	check_equal(_lit(), ["Chase"])
	await until(func(): return _lit() == ["Strike"], 3.0)
	await tap(KEY_1, 3)
	check_equal(_lit(), ["Heal", "Run"])
	await until(func(): return guard.health == 100.0, 6.0)
	check_near(guard.position, guard.well.global_position, 0.5)
	await ticks(2)
	check_equal(node("%Health/Caption").text, "Health 100")


func test_the_decision_tree_answers_at_once_and_acts_only_on_a_turn():
	await open("12_decision_tree")
	var raider = node("Raider")
	await ticks(60)
	check_equal([_lit(), raider.position.x], [["Fit", "Advance"], -3.0])
	for turn in 5:
		if _lit() == ["Fit", "Advance"]:
			await tap(KEY_T)
			await ticks(30)
	check_equal(_lit(), ["Fit", "Strike"])
	await tap(KEY_1, 3)
	check_equal(_lit(), ["Hurt", "Drink"])
	await click(node("%Turn"))
	check_equal([raider.health, raider.potions], [75.0, 0])
	await tap(KEY_1, 2)
	check_equal(_lit(), ["Hurt", "Retreat"])


func test_the_villager_meets_each_need_in_time_and_follows_the_dials():
	await open("13_utility")
	var villager = node("Villager")
	for task in ["Work", "Eat", "Sleep"]:
		await until(func(): return _lit() == [task], 25.0, task)
	await until(func(): return _lit() == ["Work"], 15.0)
	await tap(KEY_2, 10)
	check_equal(_lit(), ["Eat"])
	await until(func(): return villager.hunger < 10.0, 5.0)
	check_near(villager.position, villager.fire.global_position, 0.5)


func test_the_planner_gathers_twigs_once_the_axe_is_gone():
	await open("14_planning")
	var brain: CustomStateMachine = node("Villager/Brain")
	check_equal(node("%Tasks").describe_plan(), "Plan:  FetchAxe, Chop, Chop, Light")
	await until(func(): return brain.get_value("wood") == 2, 10.0)
	await tap(KEY_T)
	check_equal(node("%Tasks").describe_plan(), "Plan:  Gather, Gather, Light")
	await until(func(): return node("Fire/Flames").visible, 15.0)
	await tap(KEY_T)
	await tap(KEY_F)
	await until(func(): return _lit() == ["FetchAxe"], 1.0)


func _lit() -> Array:
	var list = node("%Tasks")
	var tasks: Array = list.root.find_children("*", "WitsTask")
	return tasks.filter(list.is_lit).map(func(task): return String(task.name))
