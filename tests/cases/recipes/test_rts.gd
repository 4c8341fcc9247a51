extends "recipe_case.gd"

const EVERYTHING := [Vector2(40, 100), Vector2(1100, 620)]


func test_only_the_boxed_units_march_and_a_second_selection_does_not_stop_them():
	await open("rts")
	await drag([Vector2(100, 260), Vector2(250, 325)])
	var first := group("selected")
	check_equal(first.size(), 8)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(400, 200))
	await drag([Vector2(250, 410), Vector2(100, 350)])
	var second := group("selected")
	check_equal(second.size(), 8)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(200, 530))
	await _arrival()
	await ticks(90)
	check_near(_middle(first), Vector2(400, 200), 20.0)
	check_near(_middle(second), Vector2(200, 530), 20.0)


func test_a_line_crosses_the_bridge_by_queued_orders_and_forms_again():
	await open("rts")
	await drag([Vector2(100, 260), Vector2(250, 325)])
	await tap(KEY_2)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(440, 540))
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(700, 470), ["shift"])
	await _arrival()
	var units := group("selected")
	check_near(_middle(units), Vector2(700, 470), 20.0)
	var gaps := units.map(func(unit): return unit.position.distance_to(_middle(units)))
	check(gaps.max() > 100.0, "eight abreast: %s" % [gaps])


func test_a_formation_key_regroups_units_that_stand():
	await open("rts")
	await drag(EVERYTHING)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(200, 300))
	await _arrival()
	await tap(KEY_5)
	await ticks(240)
	for unit in group("blue"):
		check(unit.position.distance_to(Vector2(200, 300)) > 50.0, "the ring is hollow")


func test_a_plain_move_ignores_raiders_until_it_ends():
	await open("rts")
	await drag(EVERYTHING)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(1000, 400))
	await until(func(): return group("blue").any(_is_hurt), 20.0, "an attack on the march")
	check(not group("red").any(_is_hurt), "nobody strikes back")
	await until(func(): return group("red").any(_is_hurt), 15.0, "the fight after it")


func test_attack_moves_clear_both_camps():
	await open("rts")
	await drag(EVERYTHING)
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(980, 200), ["ctrl"])
	await click_with(MOUSE_BUTTON_RIGHT, Vector2(980, 510), ["ctrl", "shift"])
	await until(func(): return ending() != "", 60.0)
	check_equal(ending(), "The raiders are beaten")


func _arrival():
	await until(func(): return not node("Army").squad.get_order(), 20.0, "the end of the march")


func _is_hurt(unit) -> bool:
	return unit.health < 6.0


func _middle(units: Array) -> Vector2:
	return units.reduce(func(sum, unit): return sum + unit.position, Vector2.ZERO) / units.size()
