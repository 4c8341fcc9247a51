extends "lesson_case.gd"


func test_the_two_values_drive_all_six_changes_of_state():
	await open("01_states")
	var brain = node("Archer/Brain")
	check(brain.is_in_state("Idle"))
	var steps := [
		[KEY_D, true, "Move"],
		[KEY_J, true, "Fire"],
		[KEY_J, false, "Move"],
		[KEY_D, false, "Idle"],
		[KEY_J, true, "Fire"],
		[KEY_J, false, "Idle"],
	]
	var entered := []
	brain.state_changed.connect(func(_from, to): entered.append(String(to)))
	for step in steps:
		key(step[0], step[1])
		await ticks(4)
		check_equal(brain.get_value("is_moving" if step[0] == KEY_D else "is_firing"), step[1])
	check_equal(entered, steps.map(func(step): return step[2]))


func test_only_move_walks_and_only_fire_shoots():
	await open("01_states")
	var archer = node("Archer")
	var start = archer.position
	key(KEY_D)
	await ticks(30)
	check(archer.position.x > start.x + 2.0, "it walked")
	check_equal(_count_arrows(), 0)
	key(KEY_J)
	await ticks(4)
	start = archer.position
	await ticks(35)
	check_equal(archer.position, start)
	check_equal(_count_arrows(), 3)
	key(KEY_J, false)
	await ticks(120)
	check_equal(_count_arrows(), 0)


func _count_arrows() -> int:
	return lesson.get_children().filter(func(child): return child is RayCast3D).size()
