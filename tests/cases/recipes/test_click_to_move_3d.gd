extends "recipe_case.gd"


func test_the_hero_opens_each_chest_by_stairs_a_drop_and_a_jump_and_the_dog_comes_along():
	await open("click_to_move")
	for title in ["Terrace", "Yard", "Island"]:
		var chest = node("Level/%sChest" % title)
		await click(chest.position + Vector3.UP * 0.5)
		await until(func(): return not chest.is_in_group("chests"), 12.0, title)
		check_near(node("Hero").position, chest.position, 1.7, title)
		var is_near := func(): return node("Dog").position.distance_to(node("Hero").position) < 3.5
		await until(is_near, 6.0, "the dog at the %s" % title)
	await ticks()
	check_equal(status(), "All the chests are open")


func test_another_click_takes_back_the_order_to_open():
	await open("click_to_move")
	await click(node("Level/YardChest").position + Vector3.UP * 0.5)
	await click(Vector3(-3, 0, 5))
	await until(func(): return not node("Marker").visible, 5.0)
	check_near(node("Hero").position, Vector3(-3, 0, 5), 0.4)
	check_equal(group("chests").size(), 3)


func test_waypoints_are_walked_in_order():
	await open("click_to_move")
	var points := [Vector3(-11, 0, 0), Vector3(-3, 0, 0), Vector3(-3, 0, 6)]
	for point in points:
		await click_with(MOUSE_BUTTON_LEFT, point, ["shift"])
	for point in points:
		await until(func(): return node("Hero").position.distance_to(point) < 0.6, 4.0, str(point))


func test_a_place_without_a_way_turns_the_marker_red():
	await open("click_to_move")
	await click(Vector3(11, 3, -5.5))
	var paint: StandardMaterial3D = node("Marker").material_override
	await until(func(): return paint.albedo_color == Color.RED, 12.0)
	check(node("Hero").is_on_floor() and node("Hero").position.y > -0.1)
