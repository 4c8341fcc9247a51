extends "stage.gd"

var target
var queue: WitsAttackQueue


func line_up(count: int) -> Array:
	target = place("Node", 10, 10)
	queue = add(WitsAttackQueue.new(), target)
	var enemies := []
	for i in count:
		enemies.append(place("Node", 10 + 5 * cos(i), 10 + 5 * sin(i)))
		queue.join(enemies[i])
	return enemies


func test_turns_come_one_at_a_time_in_order_with_a_pause_between():
	var enemies := line_up(3)
	await ticks()
	for enemy in enemies + enemies:
		check_equal(queue.get_attackers(), [enemy])
		queue.end_turn(enemy)
		await ticks(28)
		check_equal(queue.get_attackers(), [])
		await ticks(4)


func test_a_set_number_attack_at_once():
	var enemies := line_up(4)
	queue.max_attackers = 2
	await ticks(90)
	check_equal(queue.get_attackers(), enemies.slice(0, 2))
	check_equal(queue.get_waiting(), enemies.slice(2))
	check_equal(WitsAttackQueue.find_for(target), queue)


func test_a_turn_comes_back_however_its_holder_goes():
	var enemies := line_up(5)
	queue.pause_time = 0
	queue.turn_timeout = 0.2
	var heard := record(queue, "turn_ended")
	await ticks()
	queue.leave(enemies[0])
	await ticks()
	enemies[1].free()
	await ticks()
	remove_child(enemies[2])
	await ticks(15)
	var expected := [
		["turn_ended", enemies[0], WitsAttackQueue.END_LEFT],
		["turn_ended", null, WitsAttackQueue.END_LEFT],
		["turn_ended", enemies[2], WitsAttackQueue.END_LEFT],
		["turn_ended", enemies[3], WitsAttackQueue.END_TIMED_OUT],
	]
	check_equal(heard, expected)
	check_equal(queue.get_attackers(), [enemies[4]])
	check_equal(queue.get_waiting(), [enemies[3]])
	enemies[2].free()


func test_a_hit_on_the_holder_passes_the_turn_on():
	var enemies := line_up(2)
	var sensor = place("WitsHitSensor", 0, 0, enemies[0])
	var heard := record(queue, "turn_ended")
	await ticks()
	queue.end_turn_on_hit = false
	sensor.register_hit(target, 10, at(0, 0))
	check(queue.has_turn(enemies[0]))
	queue.end_turn_on_hit = true
	sensor.register_hit(target, 10, at(0, 0))
	check_equal(heard, [["turn_ended", enemies[0], WitsAttackQueue.END_HIT]])
	await ticks(32)
	check_equal(queue.get_attackers(), [enemies[1]])


func test_those_waiting_get_distinct_places_that_follow_the_target():
	for each in ["2D", "3D"]:
		dimension = each
		var enemies := line_up(8)
		queue.ring_radius = 3 * metre
		var place_of := Callable(queue, "get_ring_position_" + each.to_lower())
		check_near(place_of.call(enemies[0]), at(13, 10), 0.01, "its own side")
		target.position = at(-4, 2)
		for enemy in enemies:
			check_near(place_of.call(enemy).distance_to(target.position), 3 * metre, 0.01)
			for other in enemies.slice(0, enemies.find(enemy)):
				check(place_of.call(enemy).distance_to(place_of.call(other)) > 2 * metre)
		queue.ring_speed = 90
		await ticks(60)
		check_near(place_of.call(enemies[0]), at(-4, 5), 0.01, "a quarter turn")


func test_no_time_passes_while_paused():
	var enemies := line_up(2)
	queue.turn_timeout = 0.1
	await ticks()
	get_tree().paused = true
	await ticks(60)
	check(queue.has_turn(enemies[0]))


func test_a_handler_that_ends_every_turn_at_once_does_not_hang():
	line_up(3)
	queue.pause_time = 0
	var heard := record(queue, "turn_started")
	queue.turn_started.connect(queue.end_turn)
	await ticks(2)
	check_equal(heard.size(), 6)


func test_a_handler_may_free_the_attacker():
	var enemies := line_up(3)
	queue.pause_time = 0
	queue.turn_started.connect(func(attacker): attacker.free())
	await ticks(4)
	check(not enemies.any(is_instance_valid))


func test_mistakes_get_one_error_and_change_nothing():
	var enemies := line_up(1)
	queue.pause_time = NAN
	check_error("WitsAttackQueue at Test/", "pause_time cannot be NaN")
	check_equal(queue.pause_time, 0.5)
	check(not queue.join(null))
	check_error("attacker is null")
	queue.get_ring_position_3d(target)
	check_error("is not queued. Call join first")
	queue.get_ring_position_2d(enemies[0])
	check_error("no Node2D")
	check_equal(queue.get_waiting(), enemies)
	check_equal(add(WitsAttackQueue.new())._get_warnings().size(), 1)
	check_equal(queue._get_warnings().size(), 0)


func test_a_random_crowd_is_served_in_order_and_never_jams():
	var random := RandomNumberGenerator.new()
	random.seed = 6
	var enemies := line_up(6)
	queue.pause_time = 0.05
	queue.turn_timeout = 0.2
	var line := enemies.duplicate()
	queue.turn_started.connect(func(attacker): check_equal(attacker, line.pop_front()))
	queue.turn_ended.connect(
		func(attacker, reason): line.append_array([] if reason == queue.END_LEFT else [attacker])
	)
	var idle := 0
	for tick in 2000:
		var index := random.randi() % enemies.size()
		var enemy = enemies[index]
		match random.randi() % 12:
			0, 1, 2:
				line.append_array([] if queue.is_queued(enemy) else [enemy])
				queue.join(enemy)
			3:
				line.erase(enemy)
				queue.leave(enemy)
			4:
				queue.end_turn(enemy)
			5:
				line.erase(enemy)
				enemy.free()
				enemies[index] = place("Node")
		await ticks()
		idle = idle + 1 if line and queue.get_attackers().is_empty() else 0
		check(idle <= 4, "jammed")


func test_the_ring_suits_the_dimension_until_it_is_set():
	var flat: WitsAttackQueue = add(WitsAttackQueue.new(), add(Node2D.new()))
	var solid: WitsAttackQueue = add(WitsAttackQueue.new(), add(Node3D.new()))
	check_equal([flat.ring_radius, solid.ring_radius], [100.0, 3.0])
	flat.ring_radius = 60
	check_equal(flat.ring_radius, 60.0)
