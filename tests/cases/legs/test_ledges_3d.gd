extends "course_case.gd"
## Ledges that a default bake leads over, and that a body can neither step nor hop.


func add_floor():
	add_block(Rect2(-14, -14, 28, 28), 0.03)


func test_it_walks_round_a_ledge_to_the_step_at_its_back():
	add_floor()
	add_block(Rect2(-4, -4, 8, 8), 0.45)
	add_block(Rect2(4, -1, 1.5, 2), 0.24)
	await bake()
	var mover := add_guard(Vector3(-9, 0.03, 1))
	await check_trip(mover, Vector3(-2, 0.45, 0))
	check_equal(signals_of(mover), ["arrived"])
	# What it has learnt does not bar the way down.
	await check_trip(mover, Vector3(-9, 0.03, 1), "down", 2.5)


func test_it_takes_another_corridor_when_a_ledge_shuts_one_from_wall_to_wall():
	add_block(Rect2(-10, -2, 20, 12), 0.03)
	add_block(Rect2(-5, 2, 10, 4), 4)
	add_block(Rect2(-2, -2, 4, 4), 0.45)
	await bake()
	var mover := add_guard(Vector3(-8, 0.03, 0))
	await check_trip(mover, Vector3(8, 0.03, 0))
	check_equal(signals_of(mover), ["arrived"])


func test_a_ledge_all_round_is_no_path_until_it_has_gone():
	add_floor()
	var block := add_block(Rect2(-3, -3, 6, 6), 0.45)
	block.rotation.y = 0.4
	await bake()
	var mover := add_guard(Vector3(-9, 0.03, 1))
	await travel(mover, Vector3(0, 0.45, 0))
	await run_for(1)
	check_equal(signals_of(mover), ["path_failed"])
	check_warning("0.42 m", "step_height")
	block.position.y -= 0.25
	await until(mover.has_arrived, 10)


func test_a_pack_finds_the_one_step_onto_generated_platforms():
	var random := RandomNumberGenerator.new()
	var count := maxi(3, OS.get_environment("WITS_COURSES").to_int())
	tick_limit *= count
	for course in count:
		random.seed = course
		start_level()
		add_floor()
		var top := random.randf_range(0.32, 0.48)
		var block := add_block(Rect2(-4, -4, 8, 8), top)
		var step := add_block(Rect2(-1, -1, 2, 2), top / 2 + 0.015)
		var angle := random.randf() * TAU
		block.rotation.y = angle
		step.rotation.y = angle
		step.position += Vector3(5, 0, random.randf_range(-2, 2)).rotated(Vector3.UP, angle)
		await bake()
		var target: Node3D = add(Node3D.new(), region)
		target.position.y = top
		var movers := []
		for index in 5:
			movers.append(add_guard(Vector3(11, 0.03, 0).rotated(Vector3.UP, index * TAU / 5)))
			movers[-1].follow(target)
		var is_near := func(mover): return feet_of(mover).distance_to(target.position) < 2.5
		await until(func(): return movers.all(is_near), 20)
		for mover in movers:
			var signals := signals_of(mover)
			var has_failed: bool = "stuck" in signals or "path_failed" in signals
			check(not has_failed, "course %d: %s at %s" % [course, signals, feet_of(mover)])
