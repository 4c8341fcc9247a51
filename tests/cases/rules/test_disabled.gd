extends "rule_case.gd"
## A disabled node is not there. A paused one is there, and does nothing.


## An enemy that holds a turn, a cover point and a smart object's slot.
class Holdings:
	var enemy
	var threat
	var queue
	var point
	var object

	func held() -> Array:
		return [queue.has_turn(enemy), point.get_occupant() == enemy, object.is_claimed_by(enemy)]

	func take() -> Array:
		return [queue.join(enemy), point.claim(enemy, threat), object.claim(enemy)]


func test_a_disabled_target_exits_and_enters_again_when_enabled():
	for s in stages():
		var player = s.target(3)
		var pool := _pool(s, player)
		var sensors := KINDS.map(func(kind): return s.sensor(kind))
		await ticks(3)
		var records := sensors.map(record)
		pool.process_mode = PROCESS_MODE_DISABLED
		await ticks()
		for index in sensors.size():
			check_equal(sensors[index].get_targets(), [], KINDS[index])
			check_equal(records[index].slice(0, 1), [["exited", player]], KINDS[index])
		pool.process_mode = PROCESS_MODE_INHERIT
		await ticks(2)
		for index in sensors.size():
			check_equal(sensors[index].get_targets(), [player], KINDS[index])
			check_equal(records[index].slice(-1), [["entered", player]], KINDS[index])


func test_a_pooled_sensor_starts_anew_after_forget_all_targets():
	for s in stages():
		var player = s.target(2)
		var brain = add(make("CustomStateMachine"), s.level)
		var eyes = s.sensor("Sight", {awareness_time = 0.5, state_machine = brain})
		await until(eyes.has_target.bind(player), 2, "the first sighting")
		eyes.process_mode = PROCESS_MODE_DISABLED
		await ticks(5)
		var exits := record_signal(eyes.target_exited)
		eyes.process_mode = PROCESS_MODE_INHERIT
		eyes.forget_all_targets()
		check_equal([eyes.get_targets(), eyes.get_awareness(player)], [[], 0.0])
		await ticks(2)
		check_equal([brain.get_value("target"), eyes.has_target(player)], [null, false])
		await until(func(): return brain.get_value("target") == player, 2, "the next sighting")
		check_equal(exits, [])


func test_a_target_that_is_added_disabled_is_not_sensed():
	for s in stages():
		var records := KINDS.map(func(kind): return record(s.sensor(kind)))
		await ticks(2)
		var player = s.make("Node")
		player.add_to_group("player")
		player.process_mode = PROCESS_MODE_DISABLED
		s.put(player, 3)
		await ticks(3)
		check_equal(records, [[], [], [], []])


func test_a_follower_loses_a_disabled_target_and_follows_it_again():
	for s in stages():
		var player = s.target(6)
		var pool := _pool(s, player)
		var enemy = add_node(s)
		var mover = add_mover(s, enemy)
		var losses := record_signal(mover.target_lost)
		mover.follow(player)
		await ticks(5)
		pool.process_mode = PROCESS_MODE_DISABLED
		await ticks()
		var place = enemy.position
		await ticks(10)
		check_equal([mover.get_status(), losses.size()], [mover.STATUS_TARGET_LOST, 1])
		check_equal(enemy.position, place)
		pool.process_mode = PROCESS_MODE_INHERIT
		await until(mover.has_arrived, 2, "the arrival")
		check_near(enemy.position, player.position, 0.5 * s.unit)


func test_a_disabled_enemy_takes_no_hit():
	for s in stages():
		var enemy = s.body()
		var skin = s.sensor("Hit", {}, enemy)
		var hits := record_signal(skin.hit_received)
		var strike := func():
			var direct: bool = skin.register_hit(null, 1.0, s.at(1))
			return [direct, s.call_static("Hit", "deliver_hit", enemy, null, 1.0, s.at(1))]
		enemy.process_mode = PROCESS_MODE_DISABLED
		check_equal(strike.call(), [false, false])
		var blade = s.body(0, 0, "WitsHitBox")
		blade.active = true
		await ticks(4)
		check_equal(hits.size(), 0)
		blade.free()
		enemy.process_mode = PROCESS_MODE_INHERIT
		check_equal(strike.call(), [true, true])


func test_a_disabled_enemy_hears_nothing():
	for s in stages():
		var ears = s.sensor("Hearing")
		var noises := record_signal(ears.noise_heard)
		for mode in [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
			ears.get_parent().process_mode = mode
			s.call_static("Hearing", "make_noise", s.level, s.at(1), 5 * s.unit)
			await ticks(2)
			check_equal(noises.size(), int(mode == PROCESS_MODE_INHERIT))


func test_a_disabled_enemy_gives_up_its_turn_and_claims_by_the_next_tick():
	for s in stages():
		var all := await _hold(s)
		all.object.use(all.enemy)
		var next = add_node(s, 1)
		all.queue.join(next)
		var signals := [all.queue.turn_ended, all.point.released, all.object.released]
		var endings := signals.map(record_signal)
		var uses := record_signal(all.object.used)
		all.enemy.get_parent().process_mode = PROCESS_MODE_DISABLED
		await ticks()
		check_equal(all.held(), [false, false, false])
		check(not all.queue.is_queued(all.enemy), "it left the queue")
		check_equal(endings.map(func(heard): return heard.size()), [1, 1, 1])
		await ticks(70)
		check_equal([all.queue.get_attackers(), uses], [[next], []])


func test_a_disabled_enemy_gives_up_its_place_in_the_queue():
	for s in stages():
		var all := await _hold(s)
		var waiting := [add_node(s, 1), add_node(s, 2)]
		waiting.map(all.queue.join)
		waiting[0].process_mode = PROCESS_MODE_DISABLED
		await ticks()
		check_equal(all.queue.get_waiting(), [waiting[1]])
		waiting[0].process_mode = PROCESS_MODE_INHERIT
		await ticks()
		check_equal(all.queue.get_waiting(), [waiting[1]], "it has to join again:")


func test_a_disabled_enemy_is_quietly_refused_turns_and_claims():
	for s in stages():
		var all := await _offer(s)
		all.enemy.get_parent().process_mode = PROCESS_MODE_DISABLED
		check_equal(all.take() + [all.object.use(all.enemy)], [false, false, false, false])
		await ticks()
		check_equal(all.held(), [false, false, false])
		all.enemy.get_parent().process_mode = PROCESS_MODE_INHERIT
		check_equal(all.take() + [all.object.use(all.enemy)], [true, true, true, true])


func test_a_disabled_point_or_object_is_not_found_or_claimed():
	for s in stages():
		var all := await _offer(s)
		var find := func():
			return [
				call_twin(s, "CoverPoint", "find", [all.enemy, all.threat]),
				call_twin(s, "SmartObject", "find_best", [all.enemy]),
				call_twin(s, "SmartObject", "find_all", [all.enemy]).size(),
			]
		all.point.get_parent().process_mode = PROCESS_MODE_DISABLED
		check_equal(find.call(), [null, null, 0])
		check_equal(all.take().slice(1), [false, false])
		all.point.get_parent().process_mode = PROCESS_MODE_INHERIT
		check_equal(find.call(), [all.point, all.object, 1])


func test_a_disabled_point_or_object_ends_its_claims():
	for s in stages():
		var all := await _hold(s)
		var endings := [all.point.released, all.object.released].map(record_signal)
		all.point.get_parent().process_mode = PROCESS_MODE_DISABLED
		await ticks()
		check_equal(all.held(), [true, false, false])
		check_equal(endings, [[[all.enemy]], [[all.enemy]]])
		check_equal(call_twin(s, "CoverPoint", "get_claimed_by", [all.enemy]), null)


func test_a_disabled_threat_sees_nobody():
	for s in stages():
		var all := await _hold(s)
		var exposures := record_signal(all.point.exposed)
		all.threat.process_mode = PROCESS_MODE_DISABLED
		all.threat.position = s.at(-5)
		await ticks(15)
		check(all.point.is_hidden_from(all.threat), "hidden from the disabled threat")
		check_equal([all.point.is_exposed(), exposures], [false, []])
		all.threat.process_mode = PROCESS_MODE_INHERIT
		await ticks(15)
		check(not all.point.is_hidden_from(all.threat), "seen by the enabled threat")
		check_equal(exposures, [[all.enemy]])


func test_movers_do_not_choose_a_disabled_nav_grid():
	for s in stages():
		s.wall(3)
		var grid = add_grid(s)
		await grid.baked
		for mode in [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
			grid.process_mode = mode
			var enemy = add_node(s)
			var mover = add_mover(s, enemy)
			mover.move_to(s.at(6))
			var widest := 0.0
			for tick in 120:
				await ticks()
				widest = maxf(widest, absf(enemy.position.dot(s.at(0, 1).normalized())) / s.unit)
			check(mover.has_arrived(), "it arrived")
			check_equal(widest > 1, mode == PROCESS_MODE_INHERIT, "it went around the wall:")
			enemy.free()


func test_a_paused_node_does_nothing_but_is_seen_and_followed():
	for s in stages():
		var player = s.target(4)
		add_mover(s, player).move_to(s.at(9))
		var machine := add_machine(player, 0.1)
		var enemy = add_node(s)
		enemy.process_mode = PROCESS_MODE_ALWAYS
		var eyes = s.sensor("Range", {}, enemy)
		var mover = add_mover(s, enemy)
		mover.keep_apart = false
		mover.follow(player)
		await ticks(2)
		get_tree().paused = true
		var place = player.position
		var changes := record_signal(machine.state_changed)
		await until(mover.has_arrived, 2, "the arrival")
		check_equal([eyes.get_targets(), player.position, changes], [[player], place, []])
		get_tree().paused = false


func test_a_pause_of_the_whole_game_loses_nothing():
	for s in stages():
		var all := await _hold(s)
		var eyes = s.sensor("Range", {}, all.enemy)
		var mover = add_mover(s, all.enemy)
		mover.follow(all.threat)
		await ticks(2)
		var changes := [record(eyes), record_signal(mover.target_lost)]
		for paused in [true, false]:
			get_tree().paused = paused
			await ticks(10)
			check_equal(all.held(), [true, true, true])
			check_equal([eyes.get_targets(), changes], [[all.threat], [[], []]])


func test_a_paused_enemy_loses_what_it_holds_only_to_what_runs_on():
	for s in stages():
		var all := await _hold(s)
		var expected := [true, true, true]
		get_tree().paused = true
		for index in 3:
			[all.queue, all.point, all.object][index].process_mode = PROCESS_MODE_ALWAYS
			expected[index] = false
			await ticks()
			check_equal(all.held(), expected)
		get_tree().paused = false


## Puts [param node] under a new parent, since a node is disabled by those above it too.
func _pool(s, node: Node) -> Node:
	var pool = add_node(s)
	node.reparent(pool)
	return pool


func _offer(s) -> Holdings:
	var all := Holdings.new()
	all.enemy = add_node(s)
	_pool(s, all.enemy)
	all.threat = s.target(6)
	s.wall(3)
	all.queue = add(WitsAttackQueue.new(), all.threat)
	all.point = add_node(s, 1.5, 0, "WitsCoverPoint")
	all.object = s.put(s.make("WitsSmartObject"), -2, 0, _pool(s, all.point))
	await ticks(3)
	return all


func _hold(s) -> Holdings:
	var all := await _offer(s)
	all.take()
	await ticks()
	check_equal(all.held(), [true, true, true], "at first")
	return all
