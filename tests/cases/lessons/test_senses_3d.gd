extends "lesson_case.gd"


func test_range_senses_from_behind_and_through_a_wall_but_not_from_afar():
	await open("05_range")
	var alarm = node("Grunt/Alarm")
	await walk(node("Hero"), [Vector2(-6, -5), Vector2(0, -5)])
	check(not alarm.visible, "outside the ring")
	await walk(node("Hero"), [Vector2(0, -4)])
	check(alarm.visible, "behind it")
	await walk(node("Hero"), [Vector2(0, -5), Vector2(5, -5), Vector2(5, 0)])
	check(not alarm.visible, "outside again")
	await walk(node("Hero"), [Vector2(4, 0)])
	check(alarm.visible, "behind the wall")


func test_the_radius_follows_its_keys_and_its_slider():
	await open("05_range")
	await tap(KEY_2, 5)
	check_equal(node("Grunt/Sensor").radius, 7.0)
	check(status().ends_with(": sensed"), status())
	await click(node("%Radius/Slider"))
	check_equal(node("Grunt/Sensor").radius, 4.0)
	check(status().ends_with("not sensed"), status())


func test_field_of_view_needs_both_the_angle_and_the_range():
	await open("06_field_of_view")
	var alarm = node("Guard/Alarm")
	check(not alarm.visible and status().begins_with("In range"), status())
	await until(func(): return alarm.visible, 15.0, "the guard comes round")
	var forward = -node("Guard").basis.z
	check_near(rad_to_deg(forward.angle_to(node("Hero").position)), 45.0, 1.5)
	await tap(KEY_3, 4)
	check(not alarm.visible and status().begins_with("Out of range"), status())
	check(status().contains(" in the cone"), status())


func test_a_cone_of_360_degrees_has_no_behind():
	await open("06_field_of_view")
	await tap(KEY_2, 27)
	check_equal(node("Guard/Sensor").fov_degrees, 360.0)
	check(node("Guard/Alarm").visible)


func test_a_ray_is_stopped_by_a_pillar_and_by_bushes_only_when_they_are_in_the_mask():
	await open("07_rays")
	var alarm = node("Lookout/Alarm")
	check(not alarm.visible and status().contains("Pillar"), status())
	await walk(node("Hero"), [Vector2(-3, 5.5)])
	check(alarm.visible, "in the open")
	await walk(node("Hero"), [Vector2(3.2, 5.5)])
	check(alarm.visible, "seen through the bushes")
	await click(node("%BushesBlock"))
	check(not alarm.visible and status().contains("Bushes"), status())
	await tap(KEY_T)
	check(alarm.visible)


func test_a_hit_from_behind_turns_the_guard_who_strikes_back_and_later_calms_down():
	await _sneak_up()
	var guard = node("Guard")
	await tap(KEY_J)
	check_near(guard.hit_sensor.get_last_direction(), Vector3.BACK, 0.1)
	await until(func(): return status() == "The guard sees you", 1.0)
	await until(func(): return node("Hero").position.z > 2.5, 1.0, "knocked back")
	await walk(node("Hero"), [Vector2(0, 6.4)])
	await until(func(): return guard.basis.z.z > 0.999, 4.0, "back at its post")


func test_without_its_hit_sensor_the_guard_never_turns():
	await _sneak_up()
	await tap(KEY_T)
	await tap(KEY_J)
	await ticks(60)
	check_equal(node("Guard").rotation.y, 0.0)


func test_a_slash_out_of_reach_is_no_hit():
	await open("08_hit_from_behind")
	await click(Vector3.ZERO)
	check_equal(node("Guard/HitSensor").get_last_attacker(), null)
	await walk(node("Hero"), [Vector2(0, 1.5)])
	await click(Vector3.ZERO)
	check_equal(node("Guard/HitSensor").get_last_attacker(), node("Hero"))


func _sneak_up():
	await open("08_hit_from_behind")
	await walk(node("Hero"), [Vector2(0, 1.5)])
	await ticks(30)
	check_equal(status(), "The guard suspects nothing")
