extends "stage.gd"


func test_places_keep_out_of_the_walls_of_a_corridor_with_and_without_a_grid():
	for suffix in ["2D", "3D"]:
		for has_grid in [false, true]:
			dimension = suffix
			if dimension == "3D":
				box("StaticBody", 0, 0, 40, 20, 0.2).position.y = -0.2
			for side in [-2.0, 2.0]:
				box("StaticBody", 0, side, 40, 1)
			var player = box("CharacterBody", 0, 0, 0.5, 0.5)
			var queue: WitsAttackQueue = add(WitsAttackQueue.new(), player)
			var enemies := []
			for i in 6:
				enemies.append(box("CharacterBody", 1 + i, 0, 0.5, 0.5))
				queue.join(enemies[i])
			if has_grid:
				queue.ring_wall_mask = 0
				await place("WitsNavGrid").baked
			await ticks(2)
			var places := enemies.map(Callable(queue, "get_ring_position_" + suffix.to_lower()))
			for i in places.size():
				var across: float = places[i].z if dimension == "3D" else places[i].y
				check(absf(across) < 1.4 * metre, "%s is in a wall" % places[i])
				check(places[i].length() > 2.9 * metre, "%s crowds the target" % places[i])
				for j in i:
					check(places[i].distance_to(places[j]) > metre, "two share a place")
			for child in get_children():
				child.free()


func test_a_place_comes_back_when_the_target_leaves_the_wall():
	box("StaticBody", 2, 0, 1, 20)
	var player = place("Node")
	var queue: WitsAttackQueue = add(WitsAttackQueue.new(), player)
	var enemy = place("Node", 1, 0)
	queue.join(enemy)
	await ticks(2)
	check(queue.get_ring_position_3d(enemy).x < 1.3)
	player.position = at(-5, 0)
	check_near(queue.get_ring_position_3d(enemy), at(-2, 0))
