extends Node3D
## Plays the game for --autoplay: it tours the level, fights what it meets and dodges some blows.

@export var player: Player
## It walks to each child in turn. Their metadata can have it "slash" there, "send" or "call" the
## companion, or "wait" for some seconds without fighting, or only "until_spotted", which gives the
## enemies time to show off.
@export var tour: Node3D
@export_range(0.0, 1.0) var dodge_chance := 0.6

var _stop := 0
var _waited := 0.0
var _think_in := 0.0
var _seconds := 0.0
var _last_place := Vector3.ZERO
var _last_moved := 0.0

## This mover never walks. It only answers questions about the navmesh.
@onready var _map: WitsMover3D = $Map


func _ready() -> void:
	player.hurt.connect(_stop_waiting)


func _physics_process(delta: float) -> void:
	_seconds += delta
	_think_in -= delta
	if _think_in <= 0.0:
		_think_in = 0.1
		_think()
		_get_unstuck()


func _think() -> void:
	var stop: Node3D = tour.get_child(_stop) if _stop < tour.get_child_count() else null
	# It looks for health only part of the time, so that it cannot dither over it for ever.
	var detour := 7.0 if fmod(_seconds, 20.0) < 14.0 else 0.0
	var heart := _nearest(&"hearts", detour)
	var pot := _nearest(&"pots", detour)
	var enemy := _nearest(&"enemies", 7.0 if stop else INF)
	if stop and stop.has_meta(&"wait"):
		_visit(stop)
	elif _dodge():
		return
	elif heart and player.health < player.max_health:
		_walk_to(heart.global_position)
	elif enemy:
		_attack(enemy)
	elif pot and player.health < player.max_health * 0.8:
		_attack(pot)
	elif stop:
		_visit(stop)


func _visit(stop: Node3D) -> void:
	if _distance_to(stop) > 0.7 and _waited == 0.0:
		_walk_to(stop.global_position)
		return
	player.heading = Vector3.ZERO
	if _waited == 0.0:
		_arrive_at(stop)
	_waited += 0.1
	if _waited > stop.get_meta(&"wait", 0.0) or (stop.has_meta(&"until_spotted") and _is_spotted()):
		_stop_waiting()


func _arrive_at(stop: Node3D) -> void:
	if stop.has_meta(&"slash"):
		player.slash(stop.global_position + stop.get_meta(&"slash"))
	if stop.has_meta(&"send"):
		player.party.send_to(stop.global_position + stop.get_meta(&"send"))
	if stop.has_meta(&"call"):
		player.party.call_back()


func _stop_waiting() -> void:
	if _waited > 0.0:
		_waited = 0.0
		_stop += 1


## Pots and enemies are not on the navmesh, so its paths can lead straight into one. It flails free.
func _get_unstuck() -> void:
	if _waited > 0.0 or player.position.distance_to(_last_place) > 2.0:
		_last_place = player.position
		_last_moved = _seconds
	elif _seconds - _last_moved > 4.0:
		player.heading = Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU)
		if randf() < 0.2:
			player.dash()
		player.slash(player.position + player.heading)


func _is_spotted() -> bool:
	for guard: Guard in get_tree().get_nodes_in_group(&"guards"):
		if guard.target == player:
			return true
	return false


func _attack(victim: Node3D) -> void:
	var is_walled_off: bool = victim is Npc and not player.get_node(^"AimHelp").can_see(victim)
	if _distance_to(victim) > 2.3 or is_walled_off:
		_walk_to(victim.global_position)
	elif fmod(_seconds, 2.5) < 1.8:
		player.heading = Vector3.ZERO
		player.slash(victim.global_position)
	else:
		player.heading = victim.global_position.direction_to(player.position).cross(Vector3.UP)


func _dodge() -> bool:
	for mark: Sweep in get_tree().get_nodes_in_group(&"telegraphs"):
		var is_due := mark.visible and mark.seconds_left() < 0.15
		if is_due and _distance_to(mark) < mark.scale.z and randf() < dodge_chance:
			var away := (player.position - mark.global_position).slide(Vector3.UP).normalized()
			player.heading = away.rotated(Vector3.UP, randf_range(-1.5, 1.5))
			player.dash()
			return true
	return false


func _walk_to(goal: Vector3) -> void:
	player.heading = Vector3.ZERO
	for point: Vector3 in _map.query_path(_footing(player), _map.query_nearest_point(goal)):
		var way := (point - player.position).slide(Vector3.UP)
		if way.length() > 0.45:
			player.heading = way.normalized()
			break


## The member of [param group] with the shortest walk, if that is under [param limit].
func _nearest(group: StringName, limit: float) -> Node3D:
	var nearest: Node3D = null
	for node: Node3D in get_tree().get_nodes_in_group(group):
		if _distance_to(node) < limit:
			var walk := _map.query_distance(_footing(player), _footing(node))
			if walk < limit:
				limit = walk
				nearest = node
	return nearest


func _footing(node: Node3D) -> Vector3:
	return _map.query_nearest_point(node.global_position)


func _distance_to(node: Node3D) -> float:
	return player.position.distance_to(node.global_position)
