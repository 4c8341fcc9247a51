extends "stage.gd"
## Searches among more nodes than are read one by one, against a loop over all of them.


func test_objects_are_found_where_they_are_after_any_change():
	for suffix in ["2D", "3D"]:
		dimension = suffix
		var random := RandomNumberGenerator.new()
		random.seed = 15
		var anywhere := func(): return at(random.randf() * 60, random.randf() * 60)
		var level = place("Node")
		var user = place("Node")
		var objects := []
		var spawn := func():
			objects.append(place("WitsSmartObject", 0, 0, place("Node", 0, 0, level)))
			objects[-1].get_parent().position = anywhere.call()
		for i in 150:
			spawn.call()
		for step in 150:
			var object = objects[random.randi() % objects.size()]
			match random.randi() % 8:
				0:
					object.global_position = anywhere.call()
				1:
					object.get_parent().global_position = anywhere.call()
					await ticks()
				2:
					objects.erase(object)
					object.free()
				3:
					spawn.call()
				4:
					level.position += at(1, 2) if step % 5 == 0 else at(0, 0)
				_:
					await ticks(8)
			user.position = objects[random.randi() % objects.size()].global_position
			var distance := func(it): return it.global_position.distance_to(user.position)
			var near := objects.filter(func(it): return distance.call(it) <= 20 * metre)
			near.sort_custom(func(a, b): return distance.call(a) < distance.call(b))
			check_equal(call_static("WitsSmartObject", "find_all", user, "", 20 * metre), near)


func test_the_nearest_cover_is_found_however_far_it_is():
	for suffix in ["2D", "3D"]:
		dimension = suffix
		var agent = place("Node", 2, 0)
		box("StaticBody", 1, 0, 0.5, 4)
		var points := []
		for i in 100:
			points.push_front(place("WitsCoverPoint", 3 + (99 - i) * 7, 0))
		await ticks(2)
		for point in points:
			check_equal(call_static("WitsCoverPoint", "find", agent, at(0, 0)), point)
			point.enabled = false
		check_equal(call_static("WitsCoverPoint", "find", agent, at(0, 0)), null)


func test_a_listener_that_walks_off_after_a_rest_hears_what_is_near_it_now():
	for suffix in ["2D", "3D"]:
		dimension = suffix
		var guards := []
		for i in 100:
			guards.append(place("Node", i * 10, 0))
			place("WitsHearingSensor", 0, 0, guards[i])
		var heard := record(guards[50].get_child(0), "noise_heard")
		for step in 6:
			await ticks(40 if step % 2 else 1)
			for y in [step * 10, step * 10 - 10]:
				call_static("WitsHearingSensor", "make_noise", self, at(500, y), 3 * metre)
			await ticks()
			check_equal(heard.map(func(noise): return noise[1]), [at(500, step * 10)])
			heard.clear()
			guards[50].position += at(0, 10)


func test_a_cooldown_goes_on_after_a_stay_outside_the_tree():
	var object = place("WitsSmartObject")
	object.use_time = 0.0
	object.cooldown = 0.2
	object.use(place("Node"))
	await ticks(2)
	remove_child(object)
	await ticks(20)
	add(object)
	check(not object.is_available())
	await until(object.is_available, 0.3)
