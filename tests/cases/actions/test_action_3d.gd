extends "action_case.gd"


func test_it_walks_round_walls_to_a_point_that_changes_on_the_way():
	await bake(ROOMS)
	var mover := add_walker(2, 2)
	var walk = node(WitsAction, {go_to = "spot"})
	var brain := think(mover.get_parent(), walk, {spot = at(10, 6)})
	await ticks(30)
	brain.set_value("spot", at(10, 2))
	await until_result(walk, true)
	check_near(place_of(mover), Vector2(10, 2), 0.3)


func test_it_arrives_at_a_point_that_drifts():
	var mover := add_walker(0, 0)
	var target := add_marker(3, 0)
	create_tween().tween_property(target, "position", at(8, 0), 10.0)
	var walk = node(WitsAction, {go_to = "target.global_position"})
	think(mover.get_parent(), walk, {target = target})
	await until_result(walk, true, 2.0)


func test_overrides_last_only_while_it_runs():
	var mover := add_walker(0, 0)
	var settings := {go_to = "target", speed_scale = 0.5, stop_distance = 2 * unit}
	var walk = node(WitsAction, settings.merged({cooldown = 99.0}))
	think(mover.get_parent(), walk, {target = add_marker(6, 0)})
	await ticks(30)
	check_near(mover.get_velocity().length(), 2 * unit, 0.01)
	await until_result(walk, true)
	check_near(place_of(mover).x, 4.0, 0.1)
	mover.move_to(at(9, 0))
	await ticks(10)
	check_near(mover.get_velocity().length(), 4 * unit, 0.01)
	await until(mover.has_arrived, 3.0)
	check_near(place_of(mover).x, 9.0, 0.25)


func test_it_fails_on_null_on_no_path_and_on_a_freed_target():
	await bake(["#######", "#..#..#", "#..#..#", "#######"])
	var target := add_marker(2.5, 2.5)
	for goal in [null, at(5, 2), target]:
		var walk = node(WitsAction, {go_to = "goal", cooldown = 99.0})
		var results := results_of(walk)
		think(add_walker(1.5, 1.5).get_parent(), walk, {goal = goal})
		if goal is Node:
			target.queue_free()
		await until(func(): return results == [false], 3.0, "a failure")
		walk.get_node("../..").free()


func test_an_abort_stops_its_own_order_and_no_other():
	for is_replaced in [false, true]:
		var mover := add_walker(0, 5 * int(is_replaced))
		var walk = node(WitsAction, {go_to = "spot", condition = "spot != null"})
		var brain := think(mover.get_parent(), walk, {spot = at(20, 0)})
		await ticks(10)
		if is_replaced:
			mover.move_to(at(-20, 0))
		brain.set_value("spot", null)
		await ticks(2)
		check_equal(mover.is_moving(), is_replaced)


func test_it_stands_and_faces_a_point_that_changes_during_its_duration():
	var mover := add_walker(0, 0)
	var body := mover.get_parent()
	mover.move_to(at(20, 0))
	var settings := {face_toward = "spot", stand_still = true, duration = 1.5, cooldown = 99.0}
	var brain := think(body, node(WitsAction, settings))
	for spot in [at(0, 9), at(-9, 0)]:
		brain.set_value("spot", spot)
		await ticks(40)
		check_near(-body.basis.z if is_3d else body.transform.x, spot.normalized(), 0.05)
	check_near(place_of(mover), Vector2.ZERO, 0.2)
	await ticks(30)
	check(mover.is_moving(), "the order goes on afterwards")


func test_it_walks_and_then_attacks_with_each_kind_of_animator():
	for kind in ["player", "sprite", "tree", "nested tree"]:
		var agent := add_walker(0, 0).get_parent()
		var shown := _add_animator(agent, kind)
		var settings := {go_to = "spot", walk_animation = "walk", animation = "attack"}
		var action = node(WitsAction, settings.merged({cooldown = 99.0}))
		var results := results_of(action)
		think(agent, action, {spot = at(2, 0)})
		await ticks(15)
		check_equal(shown.call(), "walk", kind)
		await ticks(35)
		check_equal([shown.call(), results], ["attack", []], kind)
		await ticks(20)
		check_equal(results, [true], kind)
		agent.free()


func test_an_aborted_animation_goes_back_to_idle_and_can_play_again_in_full():
	for kind in ["player", "sprite", "tree", "nested tree", "one shot"]:
		var agent := add_marker(0, 0)
		var shown := _add_animator(agent, kind)
		var action = node(WitsAction, {animation = "attack", condition = "angry"})
		var results := results_of(action)
		var brain := think(agent, action, {angry = true})
		await ticks(15)
		check_equal(shown.call(), "attack", kind)
		brain.set_value("angry", false)
		await ticks(5)
		check_equal([shown.call(), results], ["idle", [false]], kind)
		brain.set_value("angry", true)
		await ticks(80)
		check_equal(results, [false, true, true], kind)
		agent.free()


func test_an_aborted_swing_switches_its_hit_box_off():
	var agent := add_character(0, 0)
	var blade = add(node("WitsHitBox", {name = "Blade"}), agent)
	add_player(agent, "Blade")
	var brain := think(agent, node(WitsAction, {animation = "attack", condition = "not calm"}))
	await until(blade.is_active, 1.0)
	brain.set_value("calm", true)
	await ticks(3)
	check(not blade.active)


func test_a_loop_plays_once_through_or_for_the_duration():
	for kind in ["player", "sprite", "tree"]:
		for duration in [0.0, 1.0]:
			var agent := add_marker(0, 0)
			var shown := _add_animator(agent, kind)
			var action = node(WitsAction, {animation = "walk", duration = duration, cooldown = 9.0})
			think(agent, action)
			await ticks(55 if duration else 25)
			check_equal(shown.call(), "walk", kind)
			await until_result(action, true, 0.2)
			await ticks(3)
			check_equal(shown.call(), "idle", kind)
			agent.free()


func test_a_save_holds_the_walk_and_the_place_in_the_animation():
	var agent := add_walker(0, 0).get_parent()
	var player := add_player(agent)
	var action = node(WitsAction, {go_to = "spot", animation = "attack", cooldown = 99.0})
	var brain := think(agent, action, {spot = at(2, 0)})
	await ticks(10)
	await rewind(brain, 80)
	await until(func(): return player.current_animation == "attack", 0.6)
	check_near(spot(agent), Vector2(2, 0), 0.3)
	await ticks(15)
	await rewind(brain, 40)
	await ticks(2)
	check_near(player.current_animation_position, 0.3, 0.05)
	await until_result(action, true, 0.3)


func test_what_is_missing_gets_a_warning_and_one_error_and_fails():
	for case in [
		[WitsAction, {go_to = "spot"}, "has no mover"],
		[WitsAction, {stand_still = true}, "has no mover"],
		[WitsAction, {animation = "dance"}, "nothing that could play"],
		[WitsAction, {animation = "atack"}, 'no animation "atack"'],
		[WitsPatrol, {}, "has no mover"],
		[WitsTakeTurn, {}, "has no mover"],
		[WitsTakeCover, {}, "has no mover"],
		[WitsUseObject, {}, "has no mover"],
	]:
		var agent := add_marker(0, 0)
		if case[1].get("animation") == "atack":
			add_player(agent)
		var task = node(case[0], case[1])
		var next = node(WitsAction, {duration = 0.05})
		var fallbacks := results_of(next)
		think(agent, node(WitsSelector, {}, [task, next]), {spot = at(1, 1)})
		await ticks(40)
		check_error(task.get_class(), case[2])
		check(case[2] in "".join(task._get_warnings()), case[2])
		check(fallbacks.count(true) > 3)
		agent.free()


func test_a_wrong_value_or_text_in_go_to_gets_one_error():
	for case in [["3 + 4", "go_to gives a value of type int"], ["spot +", "go_to, "]]:
		var walk = node(WitsAction, {go_to = case[0]})
		var results := results_of(walk)
		think(add_walker(0, 0).get_parent(), walk)
		await ticks(5)
		check_error(case[1])
		check(true not in results)


## Returns a function that gives the name of the animation that is shown.
func _add_animator(agent: Node, kind: String) -> Callable:
	if kind == "sprite":
		var frames := SpriteFrames.new()
		for title in ["idle", "walk", "attack"]:
			frames.add_animation(title)
			frames.set_animation_loop(title, title != "attack")
			frames.set_animation_speed(title, 10)
			for i in 5:
				frames.add_frame(title, PlaceholderTexture2D.new())
		var sprite = add(node("AnimatedSprite", {sprite_frames = frames, autoplay = "idle"}), agent)
		return func(): return String(sprite.animation)
	var player := add_player(add_marker(0, 0, agent))
	if kind == "player":
		return func(): return String(player.current_animation)
	player.stop()
	var clip := func(title): return node(AnimationNodeAnimation, {animation = title})
	var machine := AnimationNodeStateMachine.new()
	for title in ["idle", "walk", "attack"]:
		machine.add_node(title, clip.call(title))
	for way in [["Start", "idle", 2], ["idle", "walk", 1], ["walk", "idle", 1]]:
		var transition = node(AnimationNodeStateMachineTransition, {advance_mode = way[2]})
		machine.add_transition(way[0], way[1], transition)
	var blend := AnimationNodeBlendTree.new()
	if kind == "one shot":
		blend.add_node("attack", AnimationNodeOneShot.new())
		for input in 2:
			blend.add_node("in%d" % input, clip.call(["idle", "attack"][input]))
			blend.connect_node("attack", input, "in%d" % input)
		blend.connect_node("output", 0, "attack")
	elif kind == "nested tree":
		blend.add_node("Body", machine)
		blend.connect_node("output", 0, "Body")
	var root = machine if kind == "tree" else blend
	var tree = add(node(AnimationTree, {tree_root = root, anim_player = player.get_path()}), agent)
	if kind == "one shot":
		return func(): return "attack" if tree.get("parameters/attack/active") else "idle"
	var playback := "parameters/playback" if kind == "tree" else "parameters/Body/playback"
	return func(): return String(tree.get(playback).get_current_node())
