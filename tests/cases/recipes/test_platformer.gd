extends "recipe_case.gd"


func test_the_hunter_comes_down_and_stings_a_player_who_stands():
	await open("platformer")
	await until(func(): return lesson.lives == 2, 20.0)
	check_near(node("Hunter").position, node("Player").position, 30.0)
	await until(func(): return ending() == "They got you", 5.0)


func test_the_hunter_follows_up_a_ladder():
	await open("platformer")
	node("Bat").free()
	node("Hunter").position = Vector2(500, 560)
	await _run_to(198.0)
	key(KEY_W)
	await ticks(130)
	key(KEY_W, false)
	await _run_to(70.0)
	check_near(node("Player").position.y, 201.0, 2.0, "on the left ledge:")
	await until(node("Hunter/Mover").is_climbing, 8.0)
	await until(func(): return lesson.lives == 2, 8.0)


func test_the_slime_paces_its_platform_and_the_bat_stays_in_the_air():
	await open("platformer")
	node("Hunter").free()
	var places := []
	for second in 20:
		await ticks(60)
		places.append(node("Slime").position.x)
		check_near(node("Slime").position.y, 420.0, 2.0)
		check(node("Bat").position.y < 300.0)
	check(places.max() - places.min() > 80.0, str(places))


func test_the_rabbit_runs_from_the_player_and_can_be_caught():
	await open("platformer")
	for enemy in ["Hunter", "Bat", "Slime"]:
		node(enemy).free()
	var player = node("Player")
	var rabbit = node("Rabbit")
	await ticks(420)
	check(rabbit.position.distance_to(player.position) > 800.0, str(rabbit.position))
	key(KEY_SPACE)
	await _run_to(954.0)
	key(KEY_SPACE, false)
	await until(func(): return rabbit.position.x < 200.0, 12.0, "a flight to the other end")
	player.position = rabbit.position
	await until(func(): return ending() == "You caught the rabbit", 0.2)


func _run_to(x: float):
	var side := signf(x - node("Player").position.x)
	key(KEY_D if side > 0.0 else KEY_A)
	await until(func(): return (x - node("Player").position.x) * side < 3.0, 10.0)
	key(KEY_D if side > 0.0 else KEY_A, false)
