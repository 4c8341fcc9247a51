extends "game_case.gd"
## The bot plays the whole arena, round after round.

const NAMED_STATES := {
	"grunt": ["Idle", "Chase", "Attack", "Hurt", "Die"],
	"guard": ["Patrol", "Chase", "Flank", "Attack", "Search", "Die"],
	"raider": ["Idle", "Walk", "PreAttack", "Attack", "Hurt", "Die"],
	"archer": ["TakeCover", "Peek", "Fire", "Retreat", "Die"],
	"trickster": ["UseObject", "Die"],
	"sapper": ["TakeKeg", "Die"],
	"warlord": ["Cleave", "Roar", "Charge", "Barrage", "Rush", "Die"],
	"companion": ["Follow", "Fight", "HealFriend"],
}
## Not every round has these.
const RARE_STATES := {
	"sapper": ["LightFuse", "Throw", "TakePick", "Hack"],
	"companion": ["HealSelf", "Down", "GetUp"],
}
const STUCK_SECONDS := 4
const WAITING_STATUSES := [WitsMover3D.STATUS_WAITING, WitsMover3D.STATUS_STUCK]

var seen := {}
var results := []
## The engine's counts, a second into each round.
var samples := []


func _init():
	tick_limit = 60 * 60 * 31


func start_autoplay():
	var first = load("res://game/arena.tscn").instantiate()
	first.autoplay = true
	_watch(add(first))


func _watch(next):
	arena = next
	player = arena.player
	arena.restarted.connect(_watch)
	arena.ended.connect(results.append)
	for enemy in _npcs():
		var states = seen.get_or_add(enemy.scene_file_path.get_file().get_basename(), {})
		for state in String(enemy.brain.get_active_path()).split("/"):
			states[state] = true
		enemy.brain.state_entered.connect(func(state): states[String(state).get_file()] = true)
	await ticks(10)
	var monitors := [Performance.OBJECT_COUNT, Performance.OBJECT_ORPHAN_NODE_COUNT]
	samples.append(
		monitors.map(Performance.get_monitor) + [OS.get_static_memory_usage(), _resident()]
	)


func _npcs() -> Array:
	return arena.get_node("Actors").get_children().filter(func(n): return n is Npc and n.health > 0)


func check_seen(states: Dictionary):
	for kind in states:
		for state in states[kind]:
			check(seen[kind].has(state), "no %s was in %s" % [kind, state])


## Bytes in RAM, which counts the addon's own memory too. It is 0 where there is no /proc.
func _resident() -> int:
	var file := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(file.get_line().get_slice(" ", 1)) * 4096 if file else 0


func test_a_guard_spots_the_player_walks_around_a_wall_and_lands_a_hit():
	start_autoplay()
	var progress := {}
	player.hit_sensor.hit_received.connect(
		func(attacker, _damage, _at, _direction):
			if progress.get(attacker) == "behind a wall":
				progress[attacker] = "hit"
	)
	var guards := get_tree().get_nodes_in_group("enemies").filter(func(e): return e is Guard)
	var has_happened := func():
		for guard in guards:
			if not is_instance_valid(guard) or progress.get(guard) == "hit":
				continue
			if guard.brain.is_in_state("Patrol"):
				progress.erase(guard)
			elif guard.brain.is_in_state("Chase") and not progress.has(guard):
				progress[guard] = "spotted"
			elif progress.has(guard) and is_wall_between(guard, player):
				progress[guard] = "behind a wall"
		return "hit" in progress.values()
	await until(has_happened, 45, "a hit from around a wall")


func test_every_state_occurs_within_four_minutes():
	start_autoplay()
	await wait(240)
	check_seen(NAMED_STATES)
	check(results.size() >= 1 and arena.round_number >= 2, "the bot restarts")


func test_thirty_minutes_leave_no_enemy_in_a_wall_or_stuck_and_memory_flat():
	start_autoplay()
	var core := PhysicsShapeQueryParameters3D.new()
	core.shape = SphereShape3D.new()
	core.collision_mask = 1
	var anchors := {}
	var faults := []
	for step in 30 * 60 * 4:
		await ticks(15)
		var space = arena.get_world_3d().direct_space_state
		var moving := {}
		for enemy in _npcs():
			core.transform.origin = enemy.position + Vector3.UP * 0.5
			# Physics lets the player press a cornered body a little into a wall, while they touch.
			var is_pressed = enemy.position.distance_to(player.position) < 1.0
			core.shape.radius = 0.15 if is_pressed else 0.3
			if space.intersect_shape(core, 1) or enemy.position.y < -0.1 or enemy.position.y > 3.5:
				faults.append(_describe(enemy, "is in a wall"))
			if enemy.mover.is_moving() or enemy.mover.get_status() in WAITING_STATUSES:
				var anchor = anchors.get(enemy, [enemy.position, now()])
				moving[enemy] = anchor
				if enemy.position.distance_to(anchor[0]) > 0.3:
					moving[enemy] = [enemy.position, now()]
				elif now() - anchor[1] > STUCK_SECONDS:
					faults.append(_describe(enemy, "is stuck"))
					moving.erase(enemy)
		anchors = moving
	check_equal(faults.slice(0, 10), [])
	check_seen(RARE_STATES)
	check(results.size() >= 8 and true in results, "rounds end, some won: %s" % [results])
	# The first rounds fill the engine's caches.
	var early = samples[3]
	print("rounds won: %s\nobjects, orphans, engine bytes, resident bytes: %s" % [results, samples])
	for late in samples.slice(4):
		check(late[0] <= early[0] + 10, "objects: %s, then %s" % [early[0], late[0]])
		check_equal(late[1], early[1], "orphan nodes")
		check(late[2] < early[2] + 1e6, "engine memory: %s, then %s" % [early[2], late[2]])
		check(late[3] < early[3] + 8e6, "resident memory: %s, then %s" % [early[3], late[3]])


func _describe(enemy, fault: String) -> String:
	var state = enemy.brain.get_active_path()
	return (
		"%s %s at %s in %s, round %d"
		% [enemy.name, fault, enemy.position, state, arena.round_number]
	)
