extends "squad_case.gd"
## Following a leader. The 2D file runs the same.


## Walks as a player would, who can be blocked. Returns whether it got there.
func walk(leader: Node, goal: Vector2, seconds: float, speed := 3.0) -> bool:
	for i in ceili(seconds * 60):
		var way := goal - spot(leader)
		if way.length() < 0.1:
			return true
		var velocity := way.normalized() * speed
		leader.velocity = at(velocity.x, velocity.y)
		await get_tree().physics_frame
		leader.move_and_slide()
	return false


func test_it_follows_at_an_easy_distance_without_stopping_and_starting():
	var leader := add_marker(2, 0)
	var companion := add_unit(0, 0)
	var brain := add_brain(companion)
	add_squad([companion]).follow(leader)
	check_equal([brain.get_value("order"), brain.get_value("leader")], [&"follow", leader])
	for i in 300:
		var before := spot(companion)
		leader.position += at(2.0 / 60, 0)
		await ticks()
		if i > 120:
			check_near(spot(companion).distance_to(before) * 60, 2.0, 0.6, "its speed:")
			check_near(spot(companion).distance_to(spot(leader)), 1.7, 0.5, "its distance:")
	await ticks(90)
	var rest := spot(companion)
	leader.position += at(0.3, 0.3)
	await ticks(60)
	check_equal(spot(companion), rest, "it does not fidget:")
	leader.free()
	await ticks(2)
	check_equal([brain.get_value("order"), brain.get_value("leader")], [null, null])


func come_through_the_door(on_navmesh: bool):
	await add_rooms(on_navmesh)
	var leader := add_character(6, 6)
	var companion := add_unit(4, 6, true)
	add_squad([companion]).follow(leader)
	check(await walk(leader, Vector2(14.2, 6), 5))
	await ticks(180)
	check(not DOOR.grow(0.5).has_point(spot(companion)), "it rests at %s" % spot(companion))
	check(await walk(leader, Vector2(6, 6), 5), "the way back is free")
	check(await walk(leader, Vector2(20, 6), 8))
	await ticks(120)
	check(spot(companion).distance_to(spot(leader)) < 3)


func test_it_rests_in_no_doorway_on_a_grid():
	await come_through_the_door(false)


func test_it_rests_in_no_doorway_on_a_navmesh():
	await come_through_the_door(true)


func test_it_backs_out_of_a_dead_end_for_its_leader():
	await add_rooms(false, [Rect2(13, 0, 12, 5.25), Rect2(13, 6.75, 12, 5.25)])
	var leader := add_character(10, 6)
	var companion := add_unit(8, 6, true)
	add_squad([companion]).follow(leader)
	check(await walk(leader, Vector2(23, 6), 6))
	await ticks(120)
	check(spot(companion).x > 18, "it has come along, to %s" % spot(companion))
	check(await walk(leader, Vector2(4, 6), 12), "the leader is shut in at %s" % spot(leader))


func enter_a_small_room(on_navmesh: bool):
	var corridor := [Rect2(4, 0, 8, 5), Rect2(4, 7, 8, 5)]
	var room := [Rect2(13, 0, 12, 3.5), Rect2(13, 8.5, 12, 3.5), Rect2(18, 3.5, 7, 5)]
	await add_rooms(on_navmesh, corridor + room)
	var leader := add_character(8, 6)
	var companions := [add_unit(6.5, 6, true), add_unit(5, 6, true)]
	add_squad(companions).follow(leader)
	check(await walk(leader, Vector2(15.2, 6), 5))
	await ticks(300)
	for companion in companions:
		var place := spot(companion)
		check(place.x > 13 and not DOOR.grow(0.4).has_point(place), "it rests at %s" % place)
	check(await walk(leader, Vector2(6, 6), 4), "the way out is free")


func test_they_come_into_a_small_room_and_leave_its_door_free_on_a_grid():
	await enter_a_small_room(false)


func test_they_come_into_a_small_room_and_leave_its_door_free_on_a_navmesh():
	await enter_a_small_room(true)


func test_several_keep_their_formation_behind_or_around_the_leader():
	var leader := add_marker(4, 0)
	var agents := add_block(6, 2, Vector2.ZERO)
	add_squad(agents).follow(leader)
	for i in 240:
		leader.position += at(0.05, 0)
		await ticks()
	check_near(size_of(agents), Vector2(1.2, 2.4), 0.7)
	check_near(middle_of(agents) - spot(leader), Vector2(-2.3, 0), 0.7)
	squad.formation = WitsSquad.FORMATION_RING
	await ticks(300)
	for agent in agents:
		check_near(spot(agent).distance_to(spot(leader)), 1.68, 0.3)


func test_it_fights_by_itself_and_comes_back():
	var leader := add_marker(2, 0)
	var companion := add_unit(0, 0)
	var mover: Node = companion.get_node("Mover")
	add_squad([companion]).follow(leader)
	mover.follow(add_marker(0, 5))
	leader.position = at(12, 0)
	await ticks(120)
	check_near(spot(companion), Vector2(0, 5), 0.3)
	mover.stop()
	await until(func(): return spot(companion).distance_to(spot(leader)) < 2.5, 5)


func test_it_teleports_onto_the_trail_or_waits():
	await add_rooms(false, [DOOR])
	var leader := add_character(3, 2)
	var companion := add_unit(1, 2, true)
	var landings := []
	add_squad([companion]).teleport_distance = 4 * unit
	squad.teleported.connect(func(agent): landings.append(spot(agent)))
	squad.follow(leader)
	await ticks(5)
	companion.get_node("Mover").speed = 0
	leader.position = at(13.6, 2)
	await ticks(60)
	check_equal(landings, [], "the leader has left no trail in this room:")
	await walk(leader, Vector2(13.6, 5), 2)
	if check_equal(landings.size(), 1):
		check_near(landings[0].x, 13.6, 0.3)
		check(landings[0].y > 1.9 and landings[0].y < 4.2)
	if is_3d:
		check_near(companion.position.y, 0.0, 0.1)
