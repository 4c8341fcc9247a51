extends RefCounted
## Measures what a horde does from its positions and states, with neither side's sensors or paths.

const Field := preload("field.gd")

var _field: Field
var _sums := {}
var _samples := 0
var _before: Array[Vector3] = []


func _init(field: Field) -> void:
	_field = field


## Call this one tick before [method sample].
func mark() -> void:
	_before.assign(_field.enemies.map(func(enemy): return enemy.position))


func sample() -> void:
	_samples += 1
	var cells := {}
	for enemy in _field.enemies:
		cells.get_or_add(Vector3i(enemy.position.floor()) * Vector3i(1, 0, 1), []).append(enemy)
	for i in _field.enemies.size():
		var enemy := _field.enemies[i]
		var velocity := (enemy.position - _before[i]) * Engine.physics_ticks_per_second
		var seen := _seen_by(enemy)
		_add("speed", velocity.length())
		_add("chasing", enemy.is_chasing())
		_add("mistaken", enemy.is_chasing() != (seen != null))
		_add("overlapping", _overlaps(enemy, cells))
		_add("in a wall", _field.is_in_wall(Vector2(enemy.position.x, enemy.position.z)))
		if seen and enemy.is_chasing():
			_add("closing", velocity.dot(enemy.position.direction_to(seen.position)))


## Means for one enemy: shares from 0 to 1, speeds in metres a second, and chases begun.
func get_means() -> Dictionary:
	var means := {}
	for key in _sums:
		means[key] = _sums[key] / _samples / _field.enemies.size()
	means["closing"] = _sums.get("closing", 0.0) / maxf(_sums["chasing"], 1.0)
	var chases: float = _field.enemies.reduce(func(sum, enemy): return sum + enemy.changes, 0.0)
	means["chases"] = chases / _field.enemies.size()
	return means


func _add(key: String, value) -> void:
	_sums[key] = _sums.get(key, 0.0) + float(value)


func _seen_by(enemy: Node3D) -> Node3D:
	var eye := enemy.position + Field.EYE
	for target in _field.targets:
		var way := target.position - eye
		if way.length() > Field.SIGHT:
			continue
		if rad_to_deg(way.angle_to(-enemy.basis.z)) > Field.FOV_DEGREES / 2.0:
			continue
		var ray := PhysicsRayQueryParameters3D.create(eye, target.position, 1)
		if enemy.get_world_3d().direct_space_state.intersect_ray(ray).is_empty():
			return target
	return null


## Whether another enemy's centre is inside this one's body.
func _overlaps(enemy: Node3D, cells: Dictionary) -> bool:
	for x in range(-1, 2):
		for z in range(-1, 2):
			var cell := Vector3i(floori(enemy.position.x) + x, 0, floori(enemy.position.z) + z)
			for other: Node3D in cells.get(cell, []):
				var distance := other.position.distance_to(enemy.position)
				if other != enemy and distance < Field.BODY_RADIUS:
					return true
	return false
