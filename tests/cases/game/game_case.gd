extends "res://lib/test_case.gd"
## Stages scenes in the real arena, emptied of its enemies and the companion.

var arena
var player
var grid
## The hits that the player took, as {attacker, damage, time}.
var wounds := []


## The actors that [param kept] names stay.
func open_arena(player_at: Vector3, kept := []):
	seed(7)
	arena = load("res://game/arena.tscn").instantiate()
	arena.round_number = 2
	# The round would be won without any enemy, so one stays, out of the way.
	for child in arena.get_node("Actors").get_children():
		if child is Npc and child.name != "Guard4" and String(child.name) not in kept:
			child.free()
	if "Companion" not in kept:
		arena.get_node("Party").free()
	arena.get_node("Scenery").free()
	player = arena.get_node("Actors/Player")
	player.position = player_at
	player.max_health = 10000.0
	if "Companion" in kept:
		arena.get_node("Actors/Companion").position = player_at + Vector3.LEFT * 2
	grid = arena.get_node("Level/NavGrid")
	add(arena)
	player.hit_sensor.hit_received.connect(
		func(attacker, damage, _at, _direction):
			wounds.append({"attacker": attacker, "damage": damage, "time": now()})
	)
	await ticks(5)


func spawn(kind: String, at: Vector3, facing := Vector3.BACK, properties := {}):
	var enemy = load("res://game/enemies/%s/%s.tscn" % [kind, kind]).instantiate()
	enemy.transform = Transform3D(Basis.looking_at(facing), at)
	for key in properties:
		enemy.set(key, properties[key])
	return add(enemy, arena.get_node("Actors"))


## A guard that stands still until it notices something.
func spawn_sentry(at: Vector3, facing := Vector3.BACK, properties := {}):
	var guard = spawn("guard", at, facing, properties)
	guard.get_node("Brain/Think/Patrol").free()
	return guard


func actor(called: String):
	return arena.get_node_or_null("Actors/" + called)


func gap(one: Node3D, other: Node3D) -> float:
	return one.global_position.distance_to(other.global_position)


## Steers the player along straight lines, as a stick would.
func walk_through(points: Array, tilt := 1.0):
	for point in points:
		var is_there := func():
			var way: Vector3 = (point - player.position).slide(Vector3.UP)
			player.heading = way.normalized() * tilt
			return way.length() < 0.3
		player.get_node("Controls").set_physics_process(false)
		await until(is_there, 10, "walking to %s" % point)
	player.heading = Vector3.ZERO


func now() -> float:
	return Engine.get_physics_frames() / 60.0


func wait(seconds: float):
	await ticks(roundi(seconds * 60.0))


func enters(enemy, state: String, seconds: float) -> bool:
	return await until(func(): return enemy.brain.is_in_state(state), seconds, "entering " + state)


func check_state(enemy, state: String):
	var active = enemy.brain.get_active_path()
	check(enemy.brain.is_in_state(state), "not in %s but %s" % [state, active])


## Returns a list that grows by each state and task that the enemy enters.
func record_states(enemy) -> Array:
	var states := []
	enemy.brain.state_entered.connect(func(state): states.append(String(state).get_file()))
	return states


func hit(enemy, damage := 10.0) -> bool:
	return enemy.hit_sensor.register_hit(null, damage, player.position)


func is_wall_between(from: Node3D, to: Node3D, height := 1.2) -> bool:
	var lift := Vector3.UP * height
	var ray := PhysicsRayQueryParameters3D.create(from.position + lift, to.position + lift, 1)
	return not from.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func press(action: String):
	for pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await ticks()
