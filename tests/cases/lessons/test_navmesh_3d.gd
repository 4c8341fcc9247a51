extends "lesson_case.gd"


func test_a_click_on_the_terrace_walks_round_the_wall_and_up_the_ramp():
	await open("04_navmesh")
	var walker = node("Walker")
	var goal := Vector3(5, 1.5, -4.5)
	await _order(goal)
	var on_ramp := func(): return walker.position.y > 0.5 and walker.position.x < 0.8
	await until(on_ramp, 8.0, "on the ramp")
	await until(walker.mover.has_arrived, 5.0)
	await ticks(2)
	check_near(walker.position, goal, 0.5)
	check(status().contains("ARRIVED"), status())


func test_a_click_on_the_block_without_a_ramp_stops_beside_it_and_says_why():
	await open("04_navmesh")
	var goal := Vector3(5.9, 1, 4.6)
	await _order(goal)
	await until(func(): return status().contains("NO_PATH"), 8.0)
	check_near(node("Walker").position, goal, 3.0)
	check(node("Walker").position.y < 0.2)


func test_a_click_on_the_panel_is_no_order():
	await open("04_navmesh")
	await click(node("Frame/%Notice"))
	check_equal(node("Walker/Mover").get_status(), WitsMover3D.STATUS_IDLE)


## The engine builds its map on a thread, in real time, which these ticks outrun.
func _order(goal: Vector3):
	for i in 10:
		OS.delay_msec(10)
		await ticks()
	await click(goal)
