extends "res://lib/test_case.gd"
## The ready-made characters play as they are, after being saved with a level.

const Characters := preload("res://addons/wits/editor/templates/characters.gd")


class Player2D:
	extends CharacterBody2D
	var damage := 0.0

	func register_hit(_attacker, amount, _at):
		damage += amount
		return true


class Player3D:
	extends CharacterBody3D
	var damage := 0.0

	func register_hit(_attacker, amount, _at):
		damage += amount
		return true


var is_3d := false
var level: Node
var characters: Characters


func test_a_guard_wanders_hears_searches_chases_strikes_and_dies():
	for dimension in [false, true]:
		_build(dimension)
		_wall(_at(0, -3), 6, 1)
		var guard := _spawn(characters.make_enemy("Guard"), _at(0, 0))
		await until(func(): return _gap(guard, _at(0, 0)) > 1.0, 20.0, "wandering")
		check_equal(_doing(guard), "Patrol")
		guard.position = _at(0, 0)
		var player := _player(_at(0, -7))
		await ticks(3)
		_sensor_class("Hearing").make_noise(player, player.position, 20.0 * _unit(), &"step")
		await until(func(): return _doing(guard) == "Search", 1.0, "a search")
		await until(func(): return _doing(guard) == "Chase", 10.0, "a chase")
		await until(func(): return player.damage >= 30.0, 10.0, "three strikes")
		for hit in 3:
			check(is_instance_valid(guard), "it lives")
			_sensor_class("Hit").deliver_hit(guard, player, 10.0, guard.position)
			await ticks(5)
		check(not is_instance_valid(guard), "it has died")
		level.free()


func test_guards_spare_each_other_and_give_up_on_a_player_who_is_gone():
	for dimension in [false, true]:
		_build(dimension)
		_wall(_at(0, 12), 2, 1)
		var guards := [_at(-1, 1.5), _at(-1.5, 0), _at(0, 1.5), _at(1, 1)].map(
			func(place): return _spawn(characters.make_enemy("Guard"), place)
		)
		var player := _player(_at(0, 0))
		await until(func(): return player.damage >= 150.0, 10.0, "strikes of several")
		check_equal(guards.map(func(guard): return guard.health), [30.0, 30.0, 30.0, 30.0])
		player.position = _at(200, 0)
		await until(func(): return _doing(guards[0]) == "Search", 3.0, "a search")
		await until(func(): return _doing(guards[0]) == "Patrol", 10.0, "a patrol")
		level.free()


func test_a_walker_falls_to_the_floor_jumps_up_to_the_player_and_strikes_on_either_side():
	_build(false, true)
	_wall(_at(0, 0.5), 40, 1)
	_wall(_at(5, -1), 4, 2)
	var walker := _spawn(characters.make_enemy("Walker"), _at(0, -3))
	var player := _player(_at(3.6, -2.4))
	await until(func(): return player.damage > 0.0, 20.0, "a strike")
	player.position = _at(6.5, -2.4)
	player.damage = 0.0
	await until(
		func(): return walker.position.x > 150.0 and player.damage > 0.0, 10.0, "on the ledge"
	)
	check(walker.position.y < -64.0)
	player.position = _at(3.2, -2.4)
	await ticks(60)
	player.damage = 0.0
	await until(func(): return player.damage > 0.0, 10.0, "a strike to the left")
	check_equal(walker.rotation, 0.0)


func test_a_companion_follows_round_a_wall_stays_when_told_and_finds_a_new_player():
	for dimension in [false, true]:
		_build(dimension)
		_wall(_at(0, -3), 6, 1)
		var companion := _spawn(characters.make_companion("Companion"), _at(0, 0))
		await ticks(10)
		var player := _player(_at(0, -9))
		await until(func(): return _gap(companion, player.position) < 3.0, 10.0, "it comes")
		companion.stays = true
		await ticks(2)
		var spot = companion.position
		player.free()
		player = _player(_at(9, 6))
		await ticks(150)
		check(_gap(companion, spot) < 0.2 and _doing(companion) == "Stay", "it stays")
		companion.stays = false
		await until(func(): return _gap(companion, player.position) < 3.0, 10.0, "it comes again")
		level.free()


func test_a_companion_in_a_side_view_jumps_after_the_player():
	_build(false, true)
	_wall(_at(0, 0.5), 40, 1)
	_wall(_at(12, -1), 14, 2)
	var companion := _spawn(characters.make_companion("Companion"), _at(0, -3))
	var player := _player(_at(12, -2.4))
	await until(func(): return _gap(companion, player.position) < 3.0, 10.0, "it comes")
	await ticks(60)
	check(companion.is_on_floor() and companion.position.y < -64.0, "it stands on the ledge")


func _build(dimension: bool, is_side_view := false):
	seed(1)
	is_3d = dimension
	characters = Characters.new(is_3d, is_side_view)
	level = add(Node3D.new() if is_3d else Node2D.new())
	add(characters.make_grid(), level)
	if is_3d:
		_box(Vector3(0, -0.5, 0), Vector3(40, 1, 40))


func _spawn(body: Node, place) -> Node:
	for part in body.find_children("*", "", true, false):
		part.owner = body
	var packed := PackedScene.new()
	packed.pack(body)
	body.free()
	ResourceSaver.save(packed, "user://character.tscn")
	packed = ResourceLoader.load("user://character.tscn", "", ResourceLoader.CACHE_MODE_IGNORE)
	body = packed.instantiate()
	body.position = place
	return add(body, level)


func _player(place) -> Node:
	var player: Node = Player3D.new() if is_3d else Player2D.new()
	player.position = place
	player.add_to_group("player")
	var holder: Node = add(CollisionShape3D.new() if is_3d else CollisionShape2D.new(), player)
	holder.shape = CapsuleShape3D.new() if is_3d else CircleShape2D.new()
	if is_3d:
		holder.position.y = 1.0
	return add(player, level)


func _wall(middle, width: float, depth: float):
	if is_3d:
		_box(middle + Vector3.UP * 1.5, Vector3(width, 3, depth))
	else:
		_box(middle, Vector2(width, depth) * _unit())


func _box(middle, size):
	var body: Node = StaticBody3D.new() if is_3d else StaticBody2D.new()
	body.position = middle
	var holder: Node = add(CollisionShape3D.new() if is_3d else CollisionShape2D.new(), body)
	holder.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	holder.shape.size = size
	add(body, level)


func _sensor_class(kind: String):
	if kind == "Hit":
		return WitsHitSensor3D if is_3d else WitsHitSensor2D
	return WitsHearingSensor3D if is_3d else WitsHearingSensor2D


func _unit() -> float:
	return 1.0 if is_3d else Characters.PIXELS


func _at(x: float, y: float):
	return Vector3(x, 0, y) if is_3d else Vector2(x, y) * _unit()


func _gap(body: Node, place) -> float:
	return body.position.distance_to(place) / _unit()


func _doing(body: Node) -> String:
	return body.get_node("Brain").get_active_path().get_file()
