extends "lesson_case.gd"


func test_the_slider_and_its_keys_set_how_many_there_are():
	await open("10_horde")
	await _expect(1000)
	await click(node("%Count/Slider"))
	check(node("Horde").count in [2000, 2100])
	await _expect(node("Horde").count)
	await tap(KEY_1, 25)
	await _expect(100)


func test_those_who_see_the_hero_chase_and_keep_apart_while_the_rest_wander():
	seed(10)
	await open("10_horde")
	await tap(KEY_1, 7)
	await walk(node("Hero"), [Vector2(2, 0)])
	await ticks(360)
	var hero = node("Hero")
	var enemies = node("Horde").get_children()
	var chasers = enemies.filter(func(enemy): return enemy.brain.is_in_state("Chase"))
	var near = chasers.filter(func(enemy): return enemy.position.distance_to(hero.position) < 5.0)
	check(near.size() > 25 and chasers.size() < 200, "%d of %d" % [near.size(), chasers.size()])
	var overlapping := 0
	var moving := 0
	for enemy in enemies:
		check(node("NavGrid").is_walkable(enemy.position), "in a wall")
		moving += int(enemy.mover.is_moving() and enemy not in chasers)
		for other in enemies:
			overlapping += int(other != enemy and other.position.distance_to(enemy.position) < 0.3)
	check(overlapping < 10, "%d overlap" % overlapping)
	check(moving > (enemies.size() - chasers.size()) * 0.9, "%d wander" % moving)
	check_near(status().get_slice(", ", 1).to_int(), chasers.size(), 5, "the count on screen")


func _expect(count: int):
	await until(func(): return status().begins_with("%d enemies" % count), 1.0)
	await ticks(3)
	check_equal(node("Horde").get_child_count(), count)
	check_equal(node("View").multimesh.visible_instance_count, count)
