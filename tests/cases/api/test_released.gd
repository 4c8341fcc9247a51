extends "res://lib/test_case.gd"
## Programs, scenes and saves that were made for a release keep working. `pin_release.gd` records
## them.

const ApiDump := preload("api_dump.gd")
const Files := preload("res://lib/files.gd")
const SavedBrain := preload("saved_brain.gd")

const FOLDER := "res://cases/api/released/"


func test_the_api_has_only_gained_members():
	# A release template lists no virtual methods.
	if lacks("debug"):
		return
	var current := {}
	for line in ApiDump.lines() + ApiDump.lines(true):
		current[line] = true
	for line in _released():
		check(line in current, "no longer true: " + line)


func test_every_stored_property_of_a_scene_loads_and_lasts():
	for path in Files.find(FOLDER, "*.tscn"):
		var scene: PackedScene = load(path)
		var level := scene.instantiate()
		var subject := level.find_child("Subject")
		var stored := _stored_in(scene)
		check_equal(subject.get_class(), path.get_file().get_basename())
		_check_values(subject, stored)
		add(level)
		await ticks(2)
		_check_values(subject, stored)
		level.free()


func test_every_released_node_class_has_a_scene():
	for line in _released():
		var title := line.get_slice(" ", 0)
		if line.ends_with("can be instantiated") and ClassDB.is_parent_class(title, "Node"):
			check(FileAccess.file_exists(FOLDER + title + ".tscn"), title)


func test_a_save_gives_back_every_kind_of_value():
	var brain := await _load_save(SavedBrain.build(), "save.json")
	var expected := SavedBrain.values(brain.get_parent())
	check_equal(brain.db.keys(), expected.keys())
	for key in expected:
		var value = brain.get_value(key)
		check_equal(value, expected[key], key)
		# The bytes also tell a typed container from a plain one, and 1 from 1.0.
		check_equal(var_to_bytes(value), var_to_bytes(expected[key]), key)


func test_a_save_gives_back_its_states_and_its_running_delay():
	var brain := await _load_save(SavedBrain.build(), "save.json")
	check_equal([brain.get_active_path(), brain.previous_state], ["Fight/Rest", "Idle"])
	check_equal([brain.time_in_state, brain.payload], [0.5, Vector2(3, 4)])
	var causes := brain.get_history().map(func(change): return change.cause)
	check_equal(causes, ["start", "event", "load"])
	check_equal(brain.get_node("Fight/Rest/Ready").get_time_left(), 1.5)
	brain.tick(1.25)
	check_equal(brain.get_active_path(), "Fight/Rest")
	brain.tick(0.5)
	check_equal(brain.get_active_path(), "Fight/Strike")


func test_a_save_gives_back_its_running_task_and_its_spent_transition():
	var brain := await _load_save(SavedBrain.build_with_tasks(), "save_with_tasks.json")
	check_equal(brain.get_active_path(), "Combo/Hook")
	brain.tick(0.75)
	check_equal(brain.get_active_path(), "Combo/Hook")
	brain.tick(0.5)
	check_equal(brain.get_active_path(), "Combo/Rest")
	brain.change_state("Idle")
	brain.send_event("seen")
	check_equal(brain.get_active_path(), "Idle")


func _released() -> PackedStringArray:
	return FileAccess.get_file_as_string(FOLDER + "api.txt").replace("\r", "").split("\n", false)


func _load_save(agent: Node, file: String) -> CustomStateMachine:
	var brain: CustomStateMachine = add(agent).get_node("Brain")
	await ticks()
	check(brain.load_state(JSON.parse_string(FileAccess.get_file_as_string(FOLDER + file))))
	return brain


## What the file says of the node `Subject`, read without the class.
func _stored_in(scene: PackedScene) -> Dictionary:
	var state := scene.get_state()
	var stored := {}
	for node in state.get_node_count():
		if state.get_node_name(node) != "Subject":
			continue
		for at in state.get_node_property_count(node):
			stored[state.get_node_property_name(node, at)] = state.get_node_property_value(node, at)
	return stored


func _check_values(subject: Node, stored: Dictionary):
	for property in stored:
		var value = subject.get(property)
		if value is Node:
			value = subject.get_path_to(value)
		var label := "%s.%s" % [subject.get_class(), property]
		if value is float:
			check_near(value, stored[property], 1e-6, label)
		else:
			check_equal(value, stored[property], label)
