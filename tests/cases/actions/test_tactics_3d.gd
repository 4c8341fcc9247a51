extends "action_case.gd"

const YARD := [
	"###################",
	"#........#........#",
	"#........#........#",
	"#........#........#",
	"#........#........#",
	"#........#........#",
	"#........#........#",
	"#.................#",
	"#.................#",
	"#.................#",
	"###################",
]


func test_enemies_without_a_script_patrol_see_chase_wait_their_turn_and_attack():
	await bake(YARD)
	await _check_fight()


func test_enemies_without_a_script_fight_on_a_navmesh_too():
	await _bake_navmesh(YARD)
	await _check_fight()


func test_on_a_navmesh_they_wait_apart_and_clear_of_the_walls_of_a_corridor():
	var floor_row := "#%s#" % ".".repeat(27)
	var rows := ["#".repeat(29), floor_row, floor_row, floor_row, "#".repeat(29)]
	await _bake_navmesh(rows)
	var target := add_marker(14.5, 2.5)
	var queue = add(node(WitsAttackQueue, {ring_wall_mask = 0, turn_timeout = 99.0}), target)
	queue.join(add_marker(14.5, 2.5))
	var agents := [7, 8, 21, 22].map(func(x): return add_walker(x, 2.5).get_parent())
	for agent in agents:
		_take_turn(agent, target)
	await ticks(300)
	for agent in agents:
		var place = queue.call("get_ring_position_" + ("3d" if is_3d else "2d"), agent)
		check_near(spot(agent), spot(place), 0.5)
		check(room_at(rows, spot(place)) > 0.39, "%s is in a wall" % place)
		check(spot(place).distance_to(spot(target)) > 2.9, "%s crowds the target" % place)


func test_on_a_navmesh_it_hides_and_then_uses_an_object():
	await _bake_navmesh(YARD)
	add(node("WitsCoverPoint", {position = at(7.5, 3)}))
	add(node("WitsCoverPoint", {position = at(11.5, 3)}))
	add(node("WitsSmartObject", {position = at(6, 2), use_time = 0.1}))
	var agent := add_walker(5, 8).get_parent()
	var steps := [node(WitsTakeCover), node(WitsUseObject)]
	think(agent, node(WitsSequence, {}, steps), {target = at(3, 3)})
	await until_result(steps[0], true)
	check_near(spot(agent), Vector2(11.5, 3), 0.3)
	await until_result(steps[1], true)
	check_near(spot(agent), Vector2(6, 2), 0.3)


func test_a_plan_made_before_the_bake_counts_on_cover_and_objects():
	build(YARD)
	add(node("WitsCoverPoint", {position = at(11.5, 3)}))
	add(node("WitsSmartObject", {position = at(6, 2), use_time = 0.1}))
	var steps := [
		node(WitsTakeCover, {effect = "has_hidden = true"}),
		node(WitsUseObject, {condition = "has_hidden", effect = "is_done = true"}),
		node(WitsAction, {cost = "9", effect = "is_done = true"}),
	]
	var results := steps.map(results_of)
	grid.auto_bake = false
	var planner = node(WitsPlanner, {goals = ["is_done"]}, steps)
	var brain := think(add_walker(5, 8).get_parent(), planner, {target = at(3, 3)})
	await ticks(10)
	check(not grid.is_baked())
	grid.bake()
	await until(func(): return brain.get_value("is_done", false), 10.0, "the goal")
	check_equal(results, [[true], [true], []])


func test_an_abort_gives_the_turn_back_and_a_hit_ends_the_attack():
	var target := add_marker(0, 0)
	var queue = add(node(WitsAttackQueue, {pause_time = 0.0}), target)
	var agents := [add_walker(5, 0).get_parent(), add_walker(-5, 0).get_parent()]
	var tasks := agents.map(func(agent): return _take_turn(agent, target))
	await ticks(90)
	check_equal(queue.get_attackers(), [agents[0]])
	check_near(spot(agents[1]), Vector2(-3, 0), 0.4)
	tasks[0].get_parent().set_value("calm", true)
	await ticks(3)
	check_equal([queue.get_attackers(), queue.get_waiting()], [[agents[1]], []])
	var attacks := results_of(tasks[1].get_child(0))
	add(make("WitsHitSensor"), agents[1]).register_hit(null, 1.0, at(0, 0))
	await ticks(3)
	check_equal(attacks, [false])


func test_an_attack_goes_on_after_a_load():
	var target := add_marker(0, 0)
	var queue = add(WitsAttackQueue.new(), target)
	var agent := add_walker(5, 0).get_parent()
	var task := _take_turn(agent, target)
	await ticks(90)
	await rewind(task.get_parent(), 40)
	await ticks()
	check(queue.has_turn(agent))
	await until_result(task, true, 0.6)


func test_a_target_without_a_queue_gets_one_error():
	var task := _take_turn(add_walker(5, 0).get_parent(), add_marker(0, 0))
	await until_result(task, false)
	await ticks(5)
	check_error("Add a WitsAttackQueue")


func test_a_sensed_group_without_a_queue_gets_a_warning():
	var enemy := _add_enemy(2, 2)
	var fight := enemy.get_node("Brain/Think/Fight")
	check_equal(fight._get_warnings(), PackedStringArray())
	var player := add_marker(50, 0)
	player.add_to_group("player")
	check("Add a WitsAttackQueue" in "".join(fight._get_warnings()))
	fight.target = "boss"
	check_equal(fight._get_warnings(), PackedStringArray())
	fight.target = "target"
	add(WitsAttackQueue.new(), player)
	check_equal(fight._get_warnings(), PackedStringArray())


func test_it_hides_keeps_its_threat_in_mind_and_moves_when_it_is_flanked():
	await bake(YARD)
	var threat := add_marker(3, 3)
	var points := [7.5, 11.5].map(
		func(x): return add(node("WitsCoverPoint", {position = at(x, 3)}))
	)
	var agent := add_walker(5, 8).get_parent()
	var rest = node(WitsAction, {duration = 99.0})
	var task = node(WitsTakeCover, {condition = "not calm"}, [rest])
	var rests := results_of(rest)
	var brain := think(agent, task, {target = threat})
	await until(brain.is_in_state.bind("Think/" + rest.name), 6.0)
	check_near(spot(agent), Vector2(11.5, 3), 0.3)
	brain.set_value("target", null)
	await rewind(brain, 10)
	await ticks(5)
	check_equal(points[1].get_occupant(), agent)
	rests.clear()
	threat.position = at(16, 3)
	await until(func(): return spot(agent).distance_to(Vector2(7.5, 3)) < 0.3, 6.0)
	check_equal([rests, points[0].get_occupant(), points[1].get_occupant()], [[false], agent, null])
	brain.set_value("calm", true)
	await ticks(2)
	check_equal(points[0].get_occupant(), null)


func test_cover_takes_over_only_once_there_is_some():
	await bake(YARD)
	var task = node(WitsTakeCover)
	var idle = node(WitsAction, {duration = 99.0})
	var idles := results_of(idle)
	var tree = node(WitsSelector, {}, [task, idle])
	think(add_walker(11, 8).get_parent(), tree, {target = at(3, 3)})
	await ticks(70)
	check_equal(idles, [])
	add(node("WitsCoverPoint", {position = at(11.5, 3)}))
	await until_result(task, true, 3.0)


func test_it_uses_the_best_object_in_reach_even_if_that_frees_itself():
	await bake(["##########", "#......#.#", "#......#.#", "##########"])
	var used := []
	for case in [[2, 1.0, "heal"], [5, 2.0, "heal"], [8.5, 3.0, "heal"], [3, 4.0, "ammo"]]:
		var settings := {position = at(case[0], 2), score = case[1], tags = [case[2]]}
		var object = add(node("WitsSmartObject", settings.merged({use_time = 0.2})))
		object.used.connect(func(user): used.append(roundi(spot(user).x)))
		object.used.connect(object.queue_free.unbind(1))
	var task = node(WitsUseObject, {tag = "heal"})
	var results := results_of(task)
	think(add_walker(1.5, 2).get_parent(), task)
	await ticks(240)
	check_equal([used, results], [[5, 2], [true, true]])


func test_a_use_is_held_by_a_save_and_undone_by_an_abort():
	var object = add(node("WitsSmartObject", {position = at(2, 0), use_time = 1.0}))
	var agent := add_walker(0, 0).get_parent()
	var player := add_player(agent)
	var task = node(WitsUseObject, {animation = "walk", condition = "not busy"})
	var brain := think(agent, task)
	await until(func(): return object.get_use_progress(agent) > 0.5, 2.0)
	await rewind(brain, 10)
	await ticks()
	check_near(object.get_use_progress(agent), 0.53, 0.04)
	check_equal(player.current_animation, "walk")
	brain.set_value("busy", true)
	await ticks(2)
	check_equal([object.get_users(), String(player.current_animation)], [[], "idle"])


func test_freeing_only_the_brain_lets_go_of_everything():
	var target := add_marker(0, 0)
	var queue = add(node(WitsAttackQueue, {max_attackers = 1}), target)
	queue.join(add_marker(1, 1))
	var object = add(node("WitsSmartObject", {position = at(20, 0)}))
	for type in [WitsTakeTurn, WitsUseObject, WitsPatrol]:
		var mover := add_walker(9, 0)
		var brain := think(mover.get_parent(), node(type, {speed_scale = 0.1}), {target = target})
		await until(mover.is_moving, 0.5)
		brain.free()
		await ticks(2)
		check_equal([mover.is_moving(), queue.get_waiting(), object.get_users()], [false, [], []])


func test_a_handler_may_free_the_agent_or_the_target_at_any_step():
	for signal_name in ["arrived", "finished", "turn_started", "use_started", "released"]:
		for frees_agent in [true, false]:
			var target := add_marker(0, 0)
			var queue = add(WitsAttackQueue.new(), target)
			var object = add(node("WitsSmartObject", {use_time = 0.05}), target)
			var mover := add_walker(1, 0)
			var agent := mover.get_parent()
			add_player(agent)
			var walk = node(WitsAction, {go_to = "target", walk_animation = "walk"})
			var steps := [node(WitsTakeTurn, {}, [walk]), node(WitsUseObject, {animation = "walk"})]
			for source in [mover, queue, object]:
				if source.has_signal(signal_name):
					var victim := agent if frees_agent else target
					var is_own := victim.is_ancestor_of(source)
					var end := Callable(victim, "queue_free" if is_own else "free")
					source.connect(signal_name, func(..._rest): end.call(), CONNECT_ONE_SHOT)
			think(agent, node(WitsSequence, {}, steps), {target = target})
			await ticks(50)
			check_equal(
				[is_instance_valid(agent), is_instance_valid(target)],
				[not frees_agent, frees_agent]
			)
			for child in get_children():
				child.free()


func test_cover_is_measured_on_the_ground_that_the_mover_uses():
	await bake(["#########", "#...#...#", "#...#...#", "#########"])
	var mover := add_walker(2, 2)
	var point = add(node("WitsCoverPoint", {position = at(6.5, 2)}))
	check_equal(point.find(mover.get_parent(), at(2, 2)), null)
	mover.navigation = mover.NAVIGATION_STRAIGHT
	check_equal(point.find(mover.get_parent(), at(2, 2)), point)


func _take_turn(agent: Node, target: Node) -> Node:
	var task = node(WitsTakeTurn, {condition = "not calm"}, [node(WitsAction, {duration = 2.0})])
	think(agent, task, {target = target})
	return task


func _add_enemy(x: float, y: float) -> Node:
	var enemy := add_character(x, y)
	enemy.collision_layer = 4
	add_mover(enemy)
	var shape = node(
		"CollisionShape", {shape = SphereShape3D.new() if is_3d else CircleShape2D.new()}
	)
	shape.shape.radius = 0.5 * unit
	shape.position = Vector3(0, 1, -1) if is_3d else at(1, 0)
	add(node("WitsHitBox", {name = "Blade", collision_mask = 2}, [shape]), enemy)
	add_player(enemy, "Blade")
	var swing := {go_to = "target", face_toward = "target", stop_distance = 1.2 * unit}
	var attack = node(WitsAction, swing.merged({animation = "attack"}))
	var route := add_route([Vector2(x + 2, y), Vector2(x, y)])
	var near := "distance(target) < %f" % (4 * unit)
	var tasks := [
		node(WitsTakeTurn, {name = "Fight", condition = near}, [attack]),
		node(WitsAction, {name = "Chase", condition = "target != null", go_to = "target"}),
		node(WitsPatrol, {name = "Patrol", route = route, walk_animation = "walk"}),
	]
	var brain := think(enemy, node(WitsSelector, {}, tasks))
	var sight := {state_machine = brain, radius = 12 * unit, fov_degrees = 200}
	add(node("WitsSightSensor", sight.merged({close_radius = 4 * unit})), enemy)
	return enemy


func _bake_navmesh(rows: Array):
	add_navmesh(rows)
	var probe := add_walker(2, 2)
	# The server builds its map on a thread, in real time.
	for i in 2000:
		await ticks()
		if probe.query_nearest_point(at(0.5, 0.5)) != at(0.5, 0.5):
			break
		OS.delay_msec(1)
	probe.get_parent().free()


func _check_fight():
	var player := add_character(16, 2)
	player.add_to_group("player")
	player.collision_layer = 2
	var queue = add(node(WitsAttackQueue, {ring_radius = 2.5 * unit, pause_time = 0.2}), player)
	var hits := {}
	add(make("WitsHitSensor"), player).hit_received.connect(
		func(attacker, ..._rest):
			check_equal(queue.get_attackers(), [attacker])
			hits[attacker] = hits.get(attacker, 0) + 1
	)
	var entered := {}
	var enemies := [_add_enemy(2, 2), _add_enemy(2, 4), _add_enemy(2, 6)]
	for enemy in enemies:
		for part in [enemy] + enemy.find_children("*", "", true, false):
			check(part.get_script() == null)
		for task in enemy.get_node("Brain/Think").get_children():
			task.entered.connect(func(): entered.get_or_add(task.name, {})[enemy] = true)
	var patrolled := func(): return enemies.all(func(it): return spot(it).x > 3)
	await until(patrolled, 3.0, "the patrol")
	check(hits.is_empty() and not entered.has(&"Chase"))
	player.position = at(7.5, 8.5)
	await until(func(): return hits.size() == 3 and hits.values().min() >= 2, 25.0, "the attacks")
	check(hits.values().max() <= 3, "they take turns")
	check(entered.has(&"Chase") and entered[&"Fight"].size() == 3)
	entered.clear()
	player.free()
	await until(func(): return entered.get(&"Patrol", {}).size() == 3, 2.0, "the return")
