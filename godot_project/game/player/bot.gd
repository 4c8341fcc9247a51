extends Node
## Plays the game for --autoplay: it tours the level, fights what it meets and dodges some blows.

@export var player: Player
@export var grid: WitsNavGrid3D
## It walks to each child in turn. Their metadata can have it "slash" there, or "wait" for some
## seconds without fighting, or only "until_spotted", which gives the enemies time to show off.
@export var tour: Node3D
@export_range(0.0, 1.0) var dodge_chance := 0.3

var _stop := 0
var _waited := 0.0
var _think_in := 0.0
var _seconds := 0.0


func _physics_process(delta: float) -> void:
	_seconds += delta
	_think_in -= delta
	if _think_in <= 0.0 and grid.is_baked():
		_think_in = 0.1
		_think()


func _think() -> void:
	var stop: Node3D = tour.get_child(_stop) if _stop < tour.get_child_count() else null
	var heart := _nearest(&"hearts", 7.0)
	var pot := _nearest(&"pots", 7.0)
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
	if _waited == 0.0 and stop.has_meta(&"slash"):
		player.slash(stop.global_position + stop.get_meta(&"slash"))
	_waited += 0.1
	if _waited > stop.get_meta(&"wait", 0.0) or (stop.has_meta(&"until_spotted") and _is_spotted()):
		_waited = 0.0
		_stop += 1


func _is_spotted() -> bool:
	for enemy: Enemy in get_tree().get_nodes_in_group(&"enemies"):
		if enemy is Guard and enemy.brain.is_in_state("Chase"):
			return true
	return false


func _attack(victim: Node3D) -> void:
	if _distance_to(victim) > 2.3:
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
	for point: Vector3 in grid.get_point_path(player.position, goal, 0.45, true):
		var way := (point - player.position).slide(Vector3.UP)
		if way.length() > 0.45:
			player.heading = way.normalized()
			break
	if player.is_on_wall() and player.get_real_velocity().length() < 1.0:
		player.slash(player.position + player.heading)


## The member of [param group] with the shortest walk, if that is under [param limit].
func _nearest(group: StringName, limit: float) -> Node3D:
	var nearest: Node3D = null
	for node: Node3D in get_tree().get_nodes_in_group(group):
		if _distance_to(node) < limit:
			var spot := grid.get_closest_point(node.global_position)
			var walk := grid.get_walking_distance(grid.get_closest_point(player.position), spot)
			if walk < limit:
				limit = walk
				nearest = node
	return nearest


func _distance_to(node: Node3D) -> float:
	return player.position.distance_to(node.global_position)
