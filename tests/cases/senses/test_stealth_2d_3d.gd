extends "senses_case.gd"


func test_the_brain_has_the_awareness_and_the_place_of_a_glimpse():
	for s in stages():
		var brain := _brain(s)
		var eyes = _eyes(s, brain)
		var glimpses := record_signal(eyes.target_glimpsed)
		await ticks(3)
		check_equal([brain.get_value("suspicion"), brain.get_value("glimpse")], [0.0, null])
		var player = s.target(8)
		await ticks(50)
		var peak: float = brain.get_value("suspicion")
		check(peak > 0.4 and peak < 1.0)
		check_equal(peak, eyes.get_awareness(player))
		player.position = s.at(-50)
		await ticks(20)
		check_near(brain.get_value("suspicion"), peak - 20 / 120.0, 0.01)
		check_equal([brain.get_value("glimpse"), brain.get_value("target")], [s.at(8), null])
		check_equal(glimpses, [[player]])
		await ticks(60)
		check_equal(brain.get_value("suspicion"), 0.0)


func test_the_most_aware_of_two_sensors_and_two_targets_decides():
	for s in stages():
		var brain := _brain(s)
		var keen = _eyes(s, brain)
		s.turn(_eyes(s, brain), 180)
		var targets := [s.target(9), s.target(3), s.target(-8)]
		await ticks(20)
		check_equal(brain.get_value("suspicion"), keen.get_awareness(targets[1]))
		check_equal(brain.get_value("glimpse"), s.at(3))


func test_a_target_that_is_noticed_at_once_is_not_glimpsed():
	for s in stages():
		var eyes = s.sensor()
		var glimpses := record_signal(eyes.target_glimpsed)
		var player = s.target(3)
		await ticks(3)
		check_equal([eyes.get_targets(), glimpses], [[player], []])


func test_a_head_above_a_wall_is_seen_until_the_player_crouches():
	var s = stage(true)
	s.body(5, 0, "StaticBody").get_child(0).shape.size = Vector3(9, 3, 0.2)
	var player = s.body(6)
	player.add_to_group("player")
	var holder = player.get_child(0)
	holder.shape = CapsuleShape3D.new()
	holder.position.y = 1.0
	var sensors := [s.sensor("Sight", {aim_at_outline = true}), s.sensor()]
	for eyes in sensors:
		eyes.position.y = 1.6
	await ticks(3)
	check_equal(sensors.map(func(it): return it.has_target(player)), [true, false])
	holder.shape.height = 1.2
	holder.position.y = 0.6
	check(not sensors[0].can_see(player))
	await ticks()
	check_equal(sensors[0].get_targets(), [])


func test_a_shoulder_past_a_corner_is_seen():
	for s in stages():
		for side in [-1, 1]:
			var wall = s.wall(5, side * 2.9)
			var eyes = s.sensor("Sight", {aim_at_outline = true})
			var player = s.body(7, side * 0.1)
			player.add_to_group("player")
			await ticks(3)
			check(eyes.has_target(player) and not eyes.can_see(player.position))
			player.position = s.at(7, side * 0.5)
			await ticks(2)
			check(not eyes.has_target(player))
			wall.free()
			player.free()


func test_an_outline_that_reaches_into_the_cone_is_seen_and_a_bare_node_still_is():
	for s in stages():
		var eyes = s.sensor("Sight", {aim_at_outline = true, fov_degrees = 10})
		var giant = s.put(s.make("CharacterBody"), 6, 3)
		giant.add_child(s.box(1, 6, 1))
		giant.add_to_group("player")
		var bare = s.target(2)
		await ticks(3)
		check_equal(eyes.get_targets(), [bare, giant])


func _brain(s) -> CustomStateMachine:
	var brain := CustomStateMachine.new()
	brain.add_child(WitsState.new())
	return add(brain, s.level)


func _eyes(s, brain):
	var keys := {awareness_key = &"suspicion", glimpse_key = &"glimpse"}
	return s.sensor("Sight", keys.merged({state_machine = brain, awareness_time = 2.0}))
