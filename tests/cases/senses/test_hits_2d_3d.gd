extends "senses_case.gd"


class Crate:
	extends Node
	var hits := []

	func register_hit(attacker, damage, position):
		hits.append([attacker, damage, position])


class OddCrate:
	extends Node

	func register_hit():
		pass


func test_an_enemy_struck_from_behind_turns_and_sees_its_attacker():
	for s in stages():
		var enemy = s.body()
		var eyes = s.sensor("Sight", {}, enemy)
		var skin = s.sensor("Hit", {}, enemy)
		var player = s.target(-3)
		var hits := record_signal(skin.hit_received)
		skin.hit_received.connect(
			func(_attacker, _damage, _position, direction):
				if s.is_3d:
					enemy.look_at(enemy.global_position + direction)
				else:
					enemy.rotation = direction.angle()
		)
		await ticks(2)
		check_equal(eyes.get_targets(), [])
		check(skin.register_hit(player, 10, s.at(-0.5, 0.2)))
		check_equal(hits, [[player, 10.0, s.at(-0.5, 0.2), s.at(-1).normalized()]])
		check_equal(skin.get_last_attacker(), player)
		await ticks()
		check_equal(eyes.get_targets(), [player])


func test_without_an_attacker_the_direction_is_that_of_the_impact():
	for s in stages():
		var skin = s.sensor("Hit")
		var archer = s.target(5)
		archer.free()
		for attacker in [null, archer]:
			check(skin.register_hit(attacker, 1, s.at(0, 2)))
			check_near(skin.get_last_direction(), s.at(0, 1).normalized())
		skin.register_hit(null, 1, s.at(0))
		check_equal(skin.get_last_direction(), s.at(0))


func test_the_invulnerability_window_runs_on_game_time():
	for s in stages():
		var skin = s.sensor("Hit", {invulnerability_time = 0.5})
		await ticks()
		check(skin.register_hit(null, 1, s.at(1)))
		await ticks(29)
		get_tree().paused = true
		await ticks(10)
		get_tree().paused = false
		check(skin.is_invulnerable())
		check(not skin.register_hit(null, 1, s.at(1)))
		await ticks()
		check(skin.register_hit(null, 1, s.at(1)))


func test_friends_and_a_disabled_sensor_deal_no_hits():
	for s in stages():
		var skin = s.sensor("Hit", {ignored_groups = ["player"]})
		var hits := record_signal(skin.hit_received)
		check(not skin.register_hit(s.target(1), 1, s.at(1)))
		skin.enabled = false
		check(not skin.register_hit(null, 1, s.at(1)))
		check_equal(hits, [])


func test_the_receiver_is_found_from_any_collider():
	for s in stages():
		var enemy = s.body()
		var hurt_box = s.body(0, 0, "Area", s.put(s.make("Node"), 0, 0, enemy))
		var skin = s.sensor("Hit", {}, s.put(s.make("Node"), 0, 0, enemy))
		var crate = add(Crate.new(), s.level)
		var lid = s.body(0, 0, "StaticBody", crate)
		for pair in [
			[enemy, skin], [hurt_box, skin], [lid, crate], [s.wall(3), null], [null, null]
		]:
			check_equal(s.call_static("Hit", "find_receiver", pair[0]), pair[1])
			check_equal(
				s.call_static("Hit", "deliver_hit", pair[0], self, 3, s.at(1)), pair[1] != null
			)
		check_equal(crate.hits, [[self, 3.0, s.at(1)]])


func test_a_body_owns_the_sensor_in_its_sub_scene_but_a_building_not_its_peoples():
	for s in stages():
		var enemy = s.body()
		var senses = s.put(s.make("Node"), 0, 0, enemy)
		senses.scene_file_path = "res://senses.tscn"
		var skin = s.sensor("Hit", {}, senses)
		check_equal(s.call_static("Hit", "find_receiver", enemy), skin)
		var bat = s.body(9, 0, "Area")
		var parts = s.put(s.make("Node"), 0, 0, bat)
		s.body(0, 0, "WitsHitBox", parts)
		skin = s.sensor("Hit", {}, parts)
		check_equal(s.call_static("Hit", "find_receiver", bat), skin)
		var building = s.wall(5)
		var guard = s.put(s.make("Node"), 0, 0, building)
		s.body(0, 0, "Area", guard)
		s.sensor("Hit", {}, guard)
		check_equal(s.call_static("Hit", "find_receiver", building), null)


func test_the_attacker_is_the_body_that_holds_the_weapon():
	for s in stages():
		var player = s.body()
		var blade = s.body(1, 0, "WitsHitBox", s.body(0, 0, "Area", player))
		var hits := record_signal(s.sensor("Hit", {}, s.body(1.5)).hit_received)
		blade.active = true
		await ticks(4)
		check_equal(hits.map(func(hit): return hit[0]), [player])


func test_a_receiver_with_other_parameters_is_reported():
	for s in stages():
		check(not s.call_static("Hit", "deliver_hit", add(OddCrate.new()), null, 1, s.at(1)))
		check_error("register_hit(attacker, damage, position)")


func test_hits_that_answer_each_other_for_ever_are_stopped():
	for s in stages():
		var skin = s.sensor("Hit")
		skin.hit_received.connect(func(..._hit): skin.register_hit(null, 1, s.at(1)))
		check(skin.register_hit(null, 1, s.at(1)))
		check_error("set each other off")


func test_a_hit_box_switched_on_while_overlapping_hits_once_per_swing():
	for s in stages():
		var player = s.body()
		var own_hits := record_signal(s.sensor("Hit", {}, player).hit_received)
		var blade = s.body(0.7, 0, "WitsHitBox", player)
		var enemy = s.body(1.4)
		s.body(0, 0, "Area", enemy)
		var skin = s.sensor("Hit", {}, enemy)
		var hits := record_signal(skin.hit_received)
		var landed := record_signal(blade.hit_landed)
		await ticks(4)
		check_equal(hits, [])
		blade.active = true
		await ticks(3)
		check_equal(hits, [[player, 10.0, s.at(0.7), s.at(-1).normalized()]])
		for ahead in [5.0, 1.4]:
			enemy.position = s.at(ahead)
			blade.active = true
			await ticks(4)
		check_equal(hits.size(), 1, "it left and came back within the swing")
		blade.active = false
		blade.active = true
		await ticks()
		check_equal(landed, [[skin], [skin]])
		check_equal(own_hits, [])


func test_a_swing_hits_each_of_several_and_those_who_walk_in():
	for s in stages():
		var blade = s.body(0, 0, "WitsHitBox", s.put(s.make("Node")))
		var landed := record_signal(blade.hit_landed)
		var enemies := [s.body(0.7), s.body(-0.7), s.body(0, 5)]
		for enemy in enemies:
			s.sensor("Hit", {}, enemy)
		blade.active = true
		await ticks(4)
		check_equal(landed.size(), 2)
		enemies[2].position = s.at(0, 0.7)
		await ticks(4)
		check_equal(landed.size(), 3)


func test_a_wall_on_the_occlusion_mask_shields_the_victim_until_it_is_gone():
	for s in stages():
		var blade = s.body(0, 0, "WitsHitBox", s.body())
		blade.add_child(s.box(8, 8, 1))
		blade.occlusion_mask = 1
		var wall = s.wall(1.5)
		var behind := record_signal(s.sensor("Hit", {}, s.body(3)).hit_received)
		var exposed := record_signal(s.sensor("Hit", {}, s.body(-3)).hit_received)
		await ticks(3)
		blade.active = true
		await ticks(3)
		check_equal([behind.size(), exposed.size()], [0, 1])
		wall.free()
		await ticks(3)
		check_equal([behind.size(), exposed.size()], [1, 1])


func test_a_hit_may_free_the_hit_box_and_the_attacker():
	for s in stages():
		var player = s.put(s.make("Node"))
		var blade = s.body(0, 0, "WitsHitBox", player)
		for ahead in [0.7, -0.7]:
			s.sensor("Hit", {}, s.body(ahead)).hit_received.connect(func(by, ..._rest): by.free())
		await ticks(3)
		blade.active = true
		await ticks(2)
		check(not is_instance_valid(player))


func test_the_level_is_never_taken_for_the_attacker():
	for s in stages():
		var trap = s.body(5.7, 0, "WitsHitBox")
		var hits := record_signal(s.sensor("Hit", {}, s.body(5)).hit_received)
		var archer = s.body(-9)
		await ticks(3)
		for step in [func(): pass, trap.set_attacker.bind(archer), func(): archer.free()]:
			step.call()
			trap.active = true
			await ticks(2)
			trap.active = false
		var ahead = s.at(1).normalized()
		check_equal(hits.map(func(hit): return hit[3]), [ahead, -ahead, ahead])
		check_equal([hits[0][0], hits[2][0]], [null, null])
