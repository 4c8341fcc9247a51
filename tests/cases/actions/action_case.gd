extends "res://cases/legs/level_case.gd"
## Builds characters whose brains are made of ready-made tasks alone.


## A node of [param type] with its [param properties] and [param children].
func node(type, properties := {}, children := []):
	var made = make(type) if type is String else type.new()
	for property in properties:
		assert(property in made)
		made.set(property, properties[property])
	for child in children:
		made.add_child(child)
	return made


## Gives [param agent] a brain with [param task] as its state. It starts on the next tick.
func think(agent: Node, task: Node, values := {}) -> CustomStateMachine:
	task.name = "Think"
	var brain = node(CustomStateMachine, {name = "Brain", random_seed = 14}, [task])
	for key in values:
		brain.set_value(key, values[key])
	return add(brain, agent)


## A list that grows by the result of each run of [param task].
func results_of(task: Node) -> Array:
	var results := []
	task.finished.connect(results.append)
	return results


func until_result(task: Node, expected: bool, seconds := 10.0):
	var results := results_of(task)
	if await until(func(): return not results.is_empty(), seconds, "the task's end"):
		check_equal(results[0], expected, "the result")


func add_route(points: Array) -> Node:
	var route := add_marker(0, 0)
	for point in points:
		add_marker(point.x, point.y, route)
	return route


## Its "attack" lasts half a second, and has [param switch] active in the middle.
func add_player(agent: Node, switch := "") -> AnimationPlayer:
	var library := AnimationLibrary.new()
	for title in ["idle", "walk", "attack"]:
		var animation := Animation.new()
		animation.length = 0.5
		animation.loop_mode = Animation.LOOP_NONE if title == "attack" else Animation.LOOP_LINEAR
		library.add_animation(title, animation)
	if switch:
		var attack := library.get_animation("attack")
		attack.track_set_path(attack.add_track(Animation.TYPE_VALUE), switch + ":active")
		attack.value_track_set_update_mode(0, Animation.UPDATE_DISCRETE)
		for key in [[0.0, false], [0.2, true], [0.4, false]]:
			attack.track_insert_key(0, key[0], key[1])
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	player.autoplay = "idle"
	return add(player, agent)


## Saves, lets the game go on for [param count] ticks, and puts the agent and its brain back.
func rewind(brain: CustomStateMachine, count: int):
	var place = brain.get_parent().position
	var saved = brain.save_state()
	await ticks(count)
	brain.get_parent().position = place
	check(brain.load_state(saved))
