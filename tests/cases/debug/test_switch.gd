extends "res://cases/debug/debug_case.gd"


func test_while_off_it_draws_nothing_and_does_not_listen_to_the_tree():
	stage.sensor("Range")
	var listeners := get_tree().node_added.get_connections().size()
	await settle()
	check_equal(get_tree().node_added.get_connections().size(), listeners + 1)
	overlay.enabled = false
	await ticks(2)
	check_equal(overlay._get_drawing(), [])
	check_equal(get_tree().node_added.get_connections().size(), listeners)
	stage.sensor("Range")
	overlay.enabled = true
	await ticks(2)
	check_equal(drawn("range").size(), 2, "a sensor added meanwhile is found")


func test_the_key_switches_it_also_in_a_pause():
	stage.sensor("Range")
	overlay.toggle_key = KEY_F3
	get_tree().paused = true
	_press(KEY_F4)
	_press(KEY_F3, true)
	check(overlay.enabled)
	_press(KEY_F3)
	check(not overlay.enabled)
	_press(KEY_F3)
	await ticks(2)
	check_equal(drawn("range").size(), 1)
	get_tree().paused = false


func test_it_has_no_key_by_default():
	_press(KEY_F3)
	_press(KEY_NONE)
	check(overlay.enabled)


func test_the_inspector_offers_keys_by_their_real_codes():
	var properties := overlay.get_property_list()
	var key: Dictionary = properties.filter(func(p): return p.name == "toggle_key")[0]
	for choice in key.hint_string.split(",").slice(1):
		var title: String = choice.get_slice(":", 0).replace("Backtick", "QuoteLeft")
		check_equal(int(choice.get_slice(":", 1)), OS.find_keycode_from_string(title))


func test_it_stops_outside_the_tree_and_goes_on_when_put_back():
	stage.sensor("Range")
	overlay.toggle_key = KEY_F3
	await settle()
	remove_child(overlay)
	_press(KEY_F3)
	await ticks(2)
	check_equal(overlay._get_drawing(), [])
	add(overlay, stage.level)
	await ticks(2)
	check_equal(drawn("range").size(), 1)


func test_a_bad_setting_is_refused():
	var mistakes := {"max_agents": 0, "font_size": 1 << 40, "layer": -500, "toggle_key": -1}
	for property in mistakes:
		var before = overlay.get(property)
		overlay.set(property, mistakes[property])
		check_error("WitsDebugDraw", property)
		check_equal(overlay.get(property), before)


func _press(key: Key, echo := false):
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = pressed
		event.echo = echo
		Input.parse_input_event(event)
	Input.flush_buffered_events()
