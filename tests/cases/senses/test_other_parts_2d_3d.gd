extends "senses_case.gd"


func test_a_nav_grid_takes_the_place_of_physics():
	for s in stages():
		var wall = s.wall(4)
		var hidden = s.target(8)
		var open = s.target(2)
		var grid = s.make("WitsNavGrid")
		grid.auto_bake = false
		grid.require_floor = false
		grid.bounds = Rect2(Vector2(-12, -12) * s.unit, Vector2(24, 24) * s.unit)
		s.put(grid)
		var sensor = s.sensor("Sight", {occlusion_grid = grid})
		await ticks(3)
		check_equal(sensor.get_targets(), [], "before the bake")
		grid.bake()
		await ticks(4)
		wall.free()
		await ticks(2)
		check_equal(sensor.get_targets(), [open])
		check_equal([sensor.can_see(open), sensor.can_see(hidden)], [true, false])
		check_equal(WitsSenses.get_ray_count(), 0)
		grid.bake()
		await ticks(4)
		check_equal(sensor.get_targets(), [open, hidden])
		grid.free()
		await ticks()
		check_equal(WitsSenses.get_ray_count(), 2, "physics takes over")
		s.free()


func test_a_hit_ends_its_victims_attack_turn():
	for s in stages():
		var queue = add(WitsAttackQueue.new(), s.target(3))
		var enemy = s.body()
		var skin = s.sensor("Hit", {}, enemy)
		queue.join(enemy)
		await ticks(2)
		check(queue.has_turn(enemy))
		skin.register_hit(null, 1, s.at(1))
		check(not queue.has_turn(enemy))
