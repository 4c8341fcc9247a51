extends "rule_case.gd"
## A level that is started again plays the same, tick for tick.

const BusyLevel := preload("busy_level.gd")

const TICKS := 300

var _level: Node


func clean_up():
	get_tree().unload_current_scene()
	super()


func test_a_scene_that_is_changed_to_again_plays_the_same():
	await _compare_plays(_change_scene, false)


func test_a_level_that_is_swapped_as_a_child_plays_the_same():
	await _compare_plays(_swap_child, false)


func test_a_scene_plays_the_same_beside_nodes_that_outlive_it():
	await _compare_plays(_change_scene, true)


func test_a_swapped_level_plays_the_same_beside_nodes_that_outlive_it():
	await _compare_plays(_swap_child, true)


func _change_scene(scene: PackedScene):
	get_tree().change_scene_to_packed(scene)
	await get_tree().scene_changed
	_level = get_tree().current_scene


func _swap_child(scene: PackedScene):
	if is_instance_valid(_level):
		_level.queue_free()
	_level = add(scene.instantiate())


func _compare_plays(restart: Callable, with_survivors: bool):
	for s in stages():
		if with_survivors:
			_add_survivors(s)
		await ticks()
		var scene := BusyLevel.pack(s.is_3d)
		var plays := []
		for play in 3:
			await restart.call(scene)
			while _level.tick < TICKS:
				await ticks()
			plays.append(_level.notes.duplicate(true))
			# Each restart falls on another tick of the intervals.
			await ticks(5 + play * 2)
		for part in plays[0]:
			check(plays[0][part].size() > 5, "the %s were at work" % part)
			for play in [1, 2]:
				check(
					plays[play][part] == plays[0][part], "the %s differ in play %d" % [part, play]
				)
		_level.free()


## They share the level's world, as an autoload's nodes do, and stay far from its crowd.
func _add_survivors(s):
	var body = add(s.make("Node"))
	body.position = s.at(100, 100)
	var mover = add_mover(s, body)
	mover.navigation = mover.NAVIGATION_STRAIGHT
	mover.move_to(s.at(1000, 100))
	s.sensor("Sight", {update_interval = BusyLevel.INTERVAL}, body)
	add_machine(body, 0.1, 0.6).update_interval = BusyLevel.INTERVAL
