extends "squad_case.gd"
## Commanded units. The 2D file runs the same.


func test_each_formation_faces_the_way_it_went():
	var agents := add_block(6, 3, Vector2.ZERO)
	add_squad(agents)
	var sizes := {
		WitsSquad.FORMATION_BOX: Vector2(1.2, 2.4),
		WitsSquad.FORMATION_LINE: Vector2(0, 6),
		WitsSquad.FORMATION_COLUMN: Vector2(6, 0),
		WitsSquad.FORMATION_WEDGE: Vector2(2.4, 2.4),
		WitsSquad.FORMATION_RING: Vector2(2.4, 2.08),
	}
	for formation in sizes:
		var goal := middle_of(agents) + Vector2(10, 0)
		squad.formation = formation
		squad.move_to(at(goal.x, goal.y))
		await until_told(8)
		check_near(middle_of(agents), goal, 0.2, "formation %d:" % formation)
		check_near(size_of(agents), sizes[formation], 0.35, "formation %d:" % formation)
	check_equal(agents[0].get_node("Mover").get_meta("signals").count("path_failed"), 0)


func cross_the_door(on_navmesh: bool):
	await add_rooms(on_navmesh)
	var agents := add_block(16, 4, Vector2(2, 2), true)
	add_squad(agents).move_to(at(20, 6))
	await until_told(25)
	check_near(middle_of(agents), Vector2(20, 6), 0.3)
	for agent in agents:
		check_near(spot(agent), spot(squad.get_place(agent)), 0.5)
	check(size_of(agents).length() < 6.5, "it has formed again: %s" % size_of(agents))


func test_bodies_squeeze_through_a_door_and_form_again_on_a_grid():
	await cross_the_door(false)


func test_bodies_squeeze_through_a_door_and_form_again_on_a_navmesh():
	await cross_the_door(true)


func stand_in_a_corner(on_navmesh: bool):
	await add_rooms(on_navmesh)
	var agents := add_block(16, 4, Vector2(2, 6))
	add_squad(agents).move_to(at(11.8, 0.5))
	await ticks()
	for agent in agents:
		var place := spot(squad.get_place(agent))
		check(Rect2(0.3, 0.3, 11.4, 11.4).has_point(place), "%s is in or behind a wall" % place)
		var near := func(it): return spot(squad.get_place(it)).distance_to(place) < 0.8
		check_equal(agents.filter(near).size(), 1)
	await until_told(15)


func test_places_keep_to_this_side_of_the_walls_on_a_grid():
	await stand_in_a_corner(false)


func test_places_keep_to_this_side_of_the_walls_on_a_navmesh():
	await stand_in_a_corner(true)


func test_a_sealed_goal_fails_at_the_wall():
	await add_rooms(false, [DOOR])
	var agents := add_block(4, 2, Vector2(2, 5))
	add_squad(agents).move_to(at(20, 6))
	await until_told(8, "path_failed")
	check(middle_of(agents).x > 9)
	check_equal(squad.get_order(), &"")


func stand_in_the_door(on_navmesh: bool):
	await add_rooms(on_navmesh, [Rect2(12, 6.5, 1, 0.5)] if not on_navmesh else [])
	var agents := add_block(20, 5, Vector2(1, 1), true)
	add_squad(agents).move_to(at(12.5, 5.75))
	await until_told(30)
	for agent in agents:
		var place := spot(squad.get_place(agent))
		check(place.x < DOOR.end.x or spot(agent).x > DOOR.position.x, "shut out of %s" % place)
		check_near(spot(agent), place, 0.4)


func test_those_whose_place_is_in_a_door_do_not_shut_out_the_rest_on_a_grid():
	await stand_in_the_door(false)


func test_those_whose_place_is_in_a_door_do_not_shut_out_the_rest_on_a_navmesh():
	await stand_in_the_door(true)


func test_a_line_in_a_narrow_door_has_arrived_only_when_all_are_at_their_places():
	await add_rooms(false, [Rect2(12, 6.5, 1, 0.5)])
	var agents := add_block(14, 5, Vector2(3, 2), true)
	add_squad(agents).formation = WitsSquad.FORMATION_LINE
	squad.move_to(at(12.5, 5.75))
	await until_told(20)
	for agent in agents:
		check_near(spot(agent), spot(squad.get_place(agent)), 0.4)
	check(await distance_walked(agents, 60) < 0.5, "they stand still")


func test_a_large_squad_arrives_at_a_goal_in_a_door_of_a_navmesh():
	await add_rooms(true)
	for count in [19, 22]:
		var agents := add_block(count, 5, Vector2(2, 3), true)
		add_squad(agents).formation = (
			WitsSquad.FORMATION_WEDGE if count < 20 else WitsSquad.FORMATION_RING
		)
		squad.move_to(at(12.6, 5.9))
		await until_told(30)
		for agent in agents:
			check_near(spot(agent), spot(squad.get_place(agent)), 0.4)
			agent.free()


## By all of them together.
func distance_walked(agents: Array, count: int) -> float:
	var distance := 0.0
	for i in count:
		var before := agents.map(spot)
		await ticks()
		for nth in agents.size():
			distance += spot(agents[nth]).distance_to(before[nth])
	return distance


func stand_before_an_unknown_door(on_navmesh: bool):
	await add_rooms(on_navmesh)
	await ticks(5)
	var door: Node = add_box(DOOR)
	var agents := add_block(16, 4, Vector2(5, 4), true)
	add_squad(agents).move_to(at(20, 6))
	await until_told(14, "path_failed")
	await ticks(30)
	var distance := await distance_walked(agents, 120)
	check(distance < 10, "all but one stand still, yet they walked %s" % distance)
	door.free()
	await until(func(): return agents.all(func(it): return spot(it).x > 16), 25)


func test_it_fails_and_rests_before_an_unbaked_door_until_that_opens_on_a_grid():
	await stand_before_an_unknown_door(false)


func test_it_fails_and_rests_before_an_unbaked_door_until_that_opens_on_a_navmesh():
	await stand_before_an_unknown_door(true)


func test_it_fails_at_an_unbaked_wall_that_it_can_slide_along_while_one_stops_to_aim():
	await add_rooms(false)
	await ticks(5)
	add_box(Rect2(18, 0, 1, 12))
	var agents := add_block(12, 3, Vector2(14, 4), true)
	var aimer: Node = agents[0].get_node("Mover")
	add_squad(agents).move_to(at(23, 6))
	for second in 14:
		aimer.move_to(agents[0].position + at(-1, 0))
		await ticks(5)
		aimer.stop()
		await ticks(55)
	check_equal(told, ["path_failed"])


func test_a_goal_just_behind_an_unbaked_door_is_not_arrived_at():
	await add_rooms(false)
	await ticks(5)
	add_box(DOOR)
	add_squad([add_unit(9, 6, true)]).move_to(at(13.5, 6))
	await until_told(12, "path_failed")


func test_a_fighter_who_returns_under_hold_takes_the_nearest_place_in_the_ranks():
	await add_rooms(false)
	var agents := add_block(9, 3, Vector2(3, 3), true)
	add_squad(agents).hold()
	await ticks(2)
	var spots := agents.map(spot)
	agents[4].position = at(9, 4.2)
	agents[4].get_node("Mover").move_to(at(10, 4.2))
	await ticks(300)
	for place in spots:
		check(agents.any(func(it): return spot(it).distance_to(place) < 0.3), "%s is empty" % place)
	check_near(spot(agents[4]).x, 5.4, 0.3)


func test_a_very_slow_squad_is_not_taken_for_stuck():
	var agents := add_block(2, 1, Vector2.ZERO)
	for agent in agents:
		agent.get_node("Mover").speed = 0.4 * unit
	add_squad(agents).move_to(at(6, 0.6))
	await until_told(18)
	check_near(middle_of(agents), Vector2(6, 0.6), 0.2)


func test_a_newcomer_from_afar_does_not_turn_a_squad_at_rest():
	var agents := add_block(4, 1, Vector2.ZERO)
	add_squad(agents).formation = WitsSquad.FORMATION_LINE
	squad.move_to(at(6, 1.8))
	await until_told(4)
	agents.append(add_unit(6, 35))
	squad.add(agents[4])
	await ticks(600)
	check_near(size_of(agents), Vector2(0, 4.8), 0.3)


func test_a_line_that_turns_about_keeps_its_ends():
	var agents := add_block(8, 1, Vector2.ZERO)
	add_squad(agents).formation = WitsSquad.FORMATION_LINE
	for x in [12, 0]:
		squad.move_to(at(x, 4.2))
		await until_told(6)
		for i in agents.size():
			check_near(spot(agents[i]), Vector2(x, i * 1.2), 0.25)


func test_it_closes_up_when_a_member_dies():
	var agents := add_block(5, 1, Vector2.ZERO)
	add_squad(agents).formation = WitsSquad.FORMATION_LINE
	squad.move_to(at(6, 2.4))
	await until_told(4)
	agents.pop_at(2).free()
	await ticks(90)
	check_equal(squad.get_members(), agents)
	check_near(size_of(agents), Vector2(0, 3.6), 0.25)
	check_equal(told, [])


func test_each_keeps_its_speed_unless_they_match():
	for matches in [false, true]:
		var agents := add_block(2, 1, Vector2(0, 20 * int(matches)))
		agents[0].get_node("Mover").speed = 2.0 * unit
		add_squad(agents).match_speed = matches
		squad.move_to(at(30, middle_of(agents).y))
		await ticks(180)
		check_near(spot(agents[0]).x, 6.0, 0.4)
		check_near(spot(agents[1]).x, 6.0 if matches else 12.0, 0.4)
		check_equal(agents[1].get_node("Mover").speed, 4.0 * unit)


func test_queued_orders_run_in_turn_and_the_brains_know_which():
	var agents := add_block(2, 1, Vector2.ZERO)
	var brain := add_brain(agents[0])
	add_squad(agents).move_to(at(6, 0))
	squad.move_to(at(6, 8), true, &"attack")
	check_equal(brain.get_value("order"), &"move")
	await until(func(): return brain.get_value("order") == &"attack", 4)
	check_near(middle_of(agents), Vector2(6, 0), 0.3)
	await until_told(4)
	check_near(middle_of(agents), Vector2(6, 8), 0.3)
	check_equal(brain.get_value("order"), null)


func test_an_order_that_is_given_on_every_tick_arrives():
	add_squad(add_block(4, 2, Vector2.ZERO))
	for i in 180:
		if told.is_empty():
			squad.move_to(at(6, 0))
		await ticks()
	check_equal(told, ["arrived"])


func test_a_members_own_order_wins_and_the_squad_takes_over_again():
	var agents := add_block(3, 1, Vector2.ZERO)
	add_squad(agents).move_to(at(10, 1), false, &"attack")
	await ticks(20)
	var fighter: Node = agents[0].get_node("Mover")
	fighter.follow(add_marker(2, -5))
	agents[1].get_node("Mover").hold()
	await ticks(240)
	check_near(spot(agents[0]), Vector2(2, -5), 0.3)
	check_equal([told, squad.get_order()], [[], &"attack"])
	fighter.get_target().free()
	await until_told(5)
	check(spot(agents[0]).x > 9 and spot(agents[1]).x < 2)
	agents[1].get_node("Mover").stop()
	await until(func(): return spot(agents[1]).x > 9, 4)


func test_under_hold_they_return_and_after_stop_they_stay():
	var agent := add_unit(0, 0)
	var mover: Node = agent.get_node("Mover")
	add_squad([agent]).hold()
	await ticks()
	mover.move_to(at(3, 0))
	await ticks(120)
	check_near(spot(agent), Vector2.ZERO, 0.2)
	squad.move_to(at(20, 0))
	await ticks(30)
	squad.stop()
	await ticks(30)
	check_near(spot(agent).x, 2.0, 0.2)
	check_equal(mover.get_status(), mover.STATUS_IDLE)


func test_an_agent_is_in_one_squad_and_is_let_go_with_it():
	var agent := add_unit(0, 0)
	var brain := add_brain(agent)
	var first := add_squad([agent])
	first.move_to(at(-20, 0))
	await ticks(5)
	add_squad([agent]).move_to(at(20, 0))
	await ticks(35)
	check_equal(first.get_members(), [])
	squad.free()
	await ticks(30)
	check_near(spot(agent).x, 2.0, 0.3)
	check_equal(brain.get_value("order"), null)


func test_mistakes_are_refused():
	var agent := add_unit(0, 0)
	add_squad([agent]).add(add_marker(1, 1))
	check_error("has no mover", "WitsMover2D")
	squad.move_to(Vector2.ONE if is_3d else Vector3.ONE)
	check_error("position is in", "the squad is in")
	squad.follow(self)
	check_error("leader", "Node2D or a Node3D")
	squad.claim_role(add_unit(2, 2), &"flank", 1)
	check_error("not a member")
	check_equal([squad.get_members(), squad.get_order()], [[agent], &""])
