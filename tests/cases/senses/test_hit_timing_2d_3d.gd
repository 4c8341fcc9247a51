extends "senses_case.gd"
## Hit boxes and victims that move, turn and appear in the tick of a swing.


class Flight:
	extends Node
	var step

	func _physics_process(_delta):
		get_parent().position += step


class Crate:
	extends Node
	var hits := []

	func register_hit(_attacker, damage, _position):
		hits.append(damage)


func test_turning_and_swinging_in_one_tick_hits_the_one_in_front():
	for s in stages():
		for is_switched_on_first in [false, true]:
			var side := 20.0 * int(is_switched_on_first)
			var fighter = s.put(s.make("Node"), 0, side)
			var sword = s.body(1.5, 0, "WitsHitBox", fighter)
			var hits := [_victim(s, 1.5, side), _victim(s, -1.5, side), _victim(s, 0, side + 1.5)]
			await ticks(3)
			await get_tree().physics_frame
			sword.active = is_switched_on_first
			s.turn(fighter, 180)
			sword.active = true
			await ticks(4)
			check_equal(_counts(hits), [0, 1, 0])


func test_a_pooled_arrow_hits_neither_its_old_victim_nor_those_on_the_way():
	for s in stages():
		var arrow = s.body(0, 0, "WitsHitBox")
		var hits := [_victim(s, 0), _victim(s, 4), _victim(s, 8)]
		arrow.active = true
		await ticks(3)
		arrow.active = false
		await ticks(3)
		arrow.active = true
		arrow.position = s.at(8)
		await ticks(3)
		check_equal(_counts(hits), [1, 0, 1])


func test_a_swing_of_one_tick_hits_those_who_are_there_now():
	for s in stages():
		var club = s.body(0, 0, "WitsHitBox")
		var bodies := [s.body(0.5), s.body(30), s.body(0, 0.9), s.body(0, -1.2)]
		var hits := bodies.map(func(it): return record_signal(s.sensor("Hit", {}, it).hit_received))
		await ticks(3)
		await get_tree().physics_frame
		for move in [[0, s.at(40)], [1, s.at(-0.5)], [2, s.at(0, 1.1)], [3, s.at(0, -0.9)]]:
			bodies[move[0]].position = move[1]
		club.active = true
		await get_tree().process_frame
		club.active = false
		check_equal(_counts(hits), [0, 1, 0, 1])


func test_a_trap_at_the_origin_spares_one_who_is_added_and_then_placed():
	for s in stages():
		s.body(0, 0, "WitsHitBox").active = true
		await ticks(3)
		var spawned = s.body()
		var hits := record_signal(s.sensor("Hit", {}, spawned).hit_received)
		spawned.position = s.at(50)
		await ticks(4)
		check_equal(hits, [])


func test_every_fast_shot_hits_the_first_in_its_way_and_nobody_beside_it():
	for s in stages():
		var rows := []
		for row in 20:
			var ahead := 1.0 + row * 0.37
			var side := row * 5.0
			rows.append(
				[_victim(s, ahead + 1.1, side), _victim(s, ahead, side), _victim(s, 3, side + 0.7)]
			)
		await ticks(2)
		for row in 20:
			var shot = s.put(s.make("WitsHitBox"), 0, row * 5.0)
			shot.add_child(s.box(0.1, 0.1, 0.1))
			shot.active = true
			shot.hit_landed.connect(shot.queue_free.unbind(1))
			add(Flight.new(), shot).step = s.at(3.1)
		await ticks(6)
		for hits in rows:
			check_equal(_counts(hits), [0, 1, 0])


func test_a_quick_blade_hits_along_its_arc():
	for s in stages():
		var arm = s.put(s.make("Node"))
		var blade = s.body(5, 0, "WitsHitBox", arm)
		var hits := [_victim(s, 2.5, 4.33), _victim(s, 1.25, 2.1), _victim(s, 2.5, -4.33)]
		blade.active = true
		await ticks(3)
		s.turn(arm, 120)
		await ticks(2)
		check_equal(_counts(hits), [1, 0, 0])


func test_a_move_past_the_sweep_distance_is_a_teleport():
	for s in stages():
		var aura = s.body(0, 0, "WitsHitBox")
		var hits := [_victim(s, 3), _victim(s, 6)]
		aura.max_sweep_distance = 5 * s.unit
		aura.active = true
		await ticks(3)
		aura.position = s.at(6)
		await ticks(2)
		check_equal(_counts(hits), [0, 1])


func test_a_hit_refused_for_invulnerability_lands_when_that_ends():
	for s in stages():
		var skin = s.sensor("Hit", {invulnerability_time = 0.2}, s.body())
		skin.register_hit(null, 1, s.at(1))
		var hits := record_signal(skin.hit_received)
		s.body(0, 0, "WitsHitBox").active = true
		await ticks(10)
		check_equal(hits.size(), 0)
		await ticks(40)
		check_equal(hits.size(), 1)


func test_a_hazard_hits_each_victim_once_in_each_interval():
	for s in stages():
		var spikes = s.body(0, 0, "WitsHitBox")
		var early := _victim(s, 0.7)
		await ticks(2)
		spikes.repeat_interval = 0.5
		spikes.active = true
		await ticks(20)
		var late := _victim(s, -0.7)
		await ticks(40)
		check_equal(_counts([early, late]), [2, 2])
		await ticks()
		check_equal(_counts([early, late]), [3, 2])


func test_a_box_that_is_not_monitorable_hits_static_bodies_and_whole_crowds():
	for s in stages():
		var blast = s.put(s.make("WitsHitBox"))
		blast.add_child(s.box(400, 2, 2))
		blast.monitorable = false
		var landed := record_signal(blast.hit_landed)
		for i in 150:
			s.sensor("Hit", {}, s.body(i * 1.2, 0, "StaticBody"))
		var hidden = s.body(-5, 0, "Area")
		hidden.monitorable = false
		s.sensor("Hit", {}, hidden)
		await ticks(2)
		blast.active = true
		await ticks()
		check_equal(landed.size(), 151)


func test_one_of_a_resting_crowd_is_hit_in_the_tick_of_its_teleport():
	for s in stages():
		var trap = s.body(0, 0, "WitsHitBox")
		trap.active = true
		var bodies := range(80).map(func(i): return s.body(20 + i * 2))
		var hits := bodies.map(func(it): return record_signal(s.sensor("Hit", {}, it).hit_received))
		await ticks(40)
		await get_tree().physics_frame
		bodies[40].position = s.at(0.5)
		await get_tree().process_frame
		check_equal(hits[40].size(), 1)


func test_a_resting_box_hits_in_the_tick_in_which_anything_of_its_own_changes():
	for s in stages():
		var changes := [
			func(box): box.position += s.at(1),
			func(box): box.get_child(0).position += s.at(1),
			func(box): box.get_child(0).shape.size *= 3,
		]
		for i in changes.size():
			var box = s.body(0, i * 20, "WitsHitBox")
			var hits := _victim(s, 1.6, i * 20)
			box.active = true
			await ticks(10)
			await get_tree().physics_frame
			changes[i].call(box)
			await get_tree().process_frame
			check_equal(hits.size(), 1, "change %d" % i)


func test_a_resting_hazard_keeps_hitting_a_newcomer_that_has_no_sensor():
	for s in stages():
		var side := 0.0
		for kind in ["StaticBody", "CharacterBody", "Area"]:
			for is_monitorable in [true, false]:
				side += 20
				var lava = s.body(0, side, "WitsHitBox")
				lava.monitorable = is_monitorable
				lava.repeat_interval = 0.25
				lava.active = true
				var crate = add(Crate.new(), lava.get_parent())
				var body = s.body(10, side, kind)
				body.reparent(crate)
				await ticks(10)
				body.position = s.at(0.5, side)
				await ticks(25)
				check_equal(crate.hits.size(), 2, "%s, monitorable: %s" % [kind, is_monitorable])


func test_a_victims_area_is_hit_whether_it_is_monitorable_or_not():
	for s in stages():
		for is_monitorable in [true, false]:
			var side := 20.0 * int(is_monitorable)
			var victim = s.body(3, side, "Area")
			victim.monitorable = is_monitorable
			var hits := record_signal(s.sensor("Hit", {}, victim).hit_received)
			s.body(0, side, "WitsHitBox").active = true
			await ticks(20)
			await get_tree().physics_frame
			victim.position = s.at(0.5, side)
			await get_tree().process_frame
			check_equal(hits.size(), 1, "monitorable: %s" % is_monitorable)


func test_a_detection_area_that_is_not_monitorable_passes_no_hit_on():
	for s in stages():
		var enemy = s.body(10)
		var hits := record_signal(s.sensor("Hit", {}, enemy).hit_received)
		var detector = s.body(0.5, 0, "Area")
		detector.monitorable = false
		detector.reparent(enemy)
		s.body(0, 0, "WitsHitBox").active = true
		await ticks(20)
		check_equal(hits.size(), 0)
		detector.monitorable = true
		await ticks(3)
		check_equal(hits.size(), 1)


func test_a_dodge_that_leaves_the_layer_protects_until_it_ends():
	for s in stages():
		var dodger = s.body(0.5, 0, "Area")
		dodger.collision_layer = 0
		var hits := record_signal(s.sensor("Hit", {}, dodger).hit_received)
		s.body(0, 0, "WitsHitBox").active = true
		await ticks(20)
		check_equal(hits.size(), 0)
		dodger.collision_layer = 1
		await ticks(3)
		check_equal(hits.size(), 1)


func test_a_slow_shot_hits_in_the_tick_of_the_touch_with_or_without_a_sensor():
	for s in stages():
		var shots := []
		for row in 16:
			var crate = add(Crate.new(), s.level)
			var body = s.body(6.02, row * 10, "StaticBody", crate)
			var hits = (
				record_signal(s.sensor("Hit", {}, body).hit_received) if row % 2 else crate.hits
			)
			var shot = s.body(0, row * 10, "WitsHitBox")
			shot.active = true
			add(Flight.new(), shot).step = s.at(0.1 if row < 8 else 0.25)
			shots.append([shot, hits])
		for i in 60:
			await ticks()
			for pair in shots:
				var flown: float = pair[0].position.dot(s.at(1)) / s.unit / s.unit
				check_equal(pair[1].size(), int(flown > 5.02), "after %.2f:" % flown)


func test_a_fast_shot_that_has_flown_alone_and_swerves_hits_a_crate_without_a_sensor():
	for s in stages():
		var flights := []
		var crates := []
		for row in 16:
			var shot = s.body(0, row * 40, "WitsHitBox")
			shot.active = true
			flights.append(add(Flight.new(), shot))
			flights[row].step = s.at(0.8)
			crates.append(add(Crate.new(), s.level))
			s.body(
				24 if row < 8 else 16, row * 40 + (0 if row < 8 else 5), "StaticBody", crates[row]
			)
		await ticks(20)
		for flight in flights.slice(8):
			flight.step = s.at(0, 0.8)
		await ticks(15)
		check_equal(_counts(crates.map(func(it): return it.hits)), crates.map(func(_it): return 1))


func test_a_resting_box_hits_a_bystander_whose_shape_grows():
	for s in stages():
		var body = s.body(1.5, 0, "StaticBody")
		var hits := record_signal(s.sensor("Hit", {}, body).hit_received)
		var spikes = s.body(0, 0, "WitsHitBox")
		spikes.monitorable = false
		spikes.active = true
		await ticks(30)
		check_equal(hits.size(), 0)
		body.get_child(0).shape.size *= 3
		await ticks(9)
		check_equal(hits.size(), 1)


func test_a_lone_box_that_has_drifted_sweeps_only_its_last_move():
	for s in stages():
		var aura = s.body(0, 0, "WitsHitBox")
		aura.active = true
		for i in 60:
			aura.position += s.at(0.1)
			await ticks()
		var hits := [_victim(s, 3), _victim(s, 6, 2)]
		aura.position += s.at(0, 4)
		await ticks(2)
		check_equal(_counts(hits), [0, 1])


func _victim(s, ahead: float, side := 0.0) -> Array:
	return record_signal(s.sensor("Hit", {}, s.body(ahead, side)).hit_received)


func _counts(lists: Array) -> Array:
	return lists.map(func(hits): return hits.size())
