extends "res://lib/test_case.gd"
## Stages scenes in the real arena, emptied of its enemies.

var arena
var player
var grid
## The hits that the player took, as {attacker, damage, time}.
var wounds := []


func open_arena(player_at: Vector3):
	seed(7)
	arena = load("res://game/arena.tscn").instantiate()
	arena.round_number = 2
	# The round would be won without any enemy, so one stays, out of the way.
	for actor in arena.get_node("Actors").get_children():
		if actor is Enemy and actor.name != "Guard4":
			actor.free()
	arena.get_node("Scenery").free()
	player = arena.get_node("Actors/Player")
	player.position = player_at
	player.max_health = 10000.0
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


func now() -> float:
	return Engine.get_physics_frames() / 60.0


func wait(seconds: float):
	await ticks(roundi(seconds * 60.0))


func enters(enemy, state: String, seconds: float) -> bool:
	return await until(func(): return enemy.brain.is_in_state(state), seconds, "entering " + state)


func check_state(enemy, state: String):
	check(enemy.brain.is_in_state(state), "not in %s but %s" % [state, enemy.brain.current_state])


## Returns a list that grows by each state that the enemy enters.
func record_states(enemy) -> Array:
	var states := []
	enemy.brain.state_changed.connect(func(_from, to): states.append(String(to)))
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
