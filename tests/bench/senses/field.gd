extends Node3D
## Agents and targets that walk in circles among walls, the same way on every run.

enum Sensors { NONE, AREAS, WITS, WITS_ON_GRID }

const AreaSight := preload("area_sight.gd")
const CIRCLE := 1.5

var _sensors: Array[Node3D] = []
var _walkers: Array[Node3D] = []
var _centres: PackedVector3Array
var _wall_cells: Dictionary[Vector2i, bool] = {}
var _random := RandomNumberGenerator.new()
var _side: int
var _time := 0.0


## [param size] multiplies the area and everything in it.
func _init(kind: Sensors, targets: int, size: int) -> void:
	_random.seed = 5
	_side = roundi(150.0 * sqrt(size))
	for i in 200 * size:
		_add_wall()
	var grid: WitsNavGrid3D = _add_grid() if kind == Sensors.WITS_ON_GRID else null
	var ball := SphereShape3D.new()
	for i in targets * size:
		var target := CharacterBody3D.new()
		target.collision_layer = 2
		target.collision_mask = 0
		target.add_to_group("player")
		_add_walker(_shaped(target, ball))
	var reach := SphereShape3D.new()
	reach.radius = AreaSight.RADIUS
	for i in 1000 * size:
		var agent := Node3D.new()
		if kind != Sensors.NONE:
			_sensors.append(_area(reach) if kind == Sensors.AREAS else _sight(grid))
			agent.add_child(_sensors[-1])
		_add_walker(agent)


func _physics_process(delta: float) -> void:
	_time += delta
	for i in _walkers.size():
		var turn := Basis(Vector3.UP, i + _time * (1.5 if i % 2 else -1.5))
		_walkers[i].transform = Transform3D(turn, _centres[i] + turn.x * CIRCLE)


## Who sees whom, by the numbers of the sensor and the target.
func sightings() -> Dictionary[Vector2i, bool]:
	var pairs: Dictionary[Vector2i, bool] = {}
	for i in _sensors.size():
		for target: Node3D in _sensors[i].call("get_targets"):
			pairs[Vector2i(i, target.get_meta("number"))] = true
	return pairs


func _area(reach: Shape3D) -> Node3D:
	var area := AreaSight.new()
	area.collision_layer = 0
	area.collision_mask = 2
	area.monitorable = false
	return _shaped(area, reach)


func _sight(grid: WitsNavGrid3D) -> Node3D:
	var sight := WitsSightSensor3D.new()
	sight.radius = AreaSight.RADIUS
	sight.occlusion_grid = grid
	return sight


# Walls fill whole cells, so that the grid and physics agree on what they hide.
func _add_wall() -> void:
	var corner := Vector2i(_random.randi() % (_side - 6), _random.randi() % (_side - 6))
	var size := Vector2i(6, 1) if _random.randi() % 2 else Vector2i(1, 6)
	var box := BoxShape3D.new()
	box.size = Vector3(size.x, 3, size.y)
	var wall := _shaped(StaticBody3D.new(), box)
	wall.position = Vector3(corner.x, 0, corner.y) + box.size / 2
	add_child(wall)
	for x in range(-2, size.x + 2):
		for y in range(-2, size.y + 2):
			_wall_cells[corner + Vector2i(x, y)] = true


func _add_grid() -> WitsNavGrid3D:
	var grid := WitsNavGrid3D.new()
	grid.cell_size = 1
	grid.require_floor = false
	grid.bounds = Rect2(0, 0, _side, _side)
	add_child(grid)
	return grid


func _add_walker(walker: Node3D) -> void:
	var centre := Vector2(_random.randf(), _random.randf()) * _side
	while _wall_cells.has(Vector2i(centre)):
		centre = Vector2(_random.randf(), _random.randf()) * _side
	walker.position = Vector3(centre.x, 1, centre.y)
	walker.set_meta("number", _walkers.size())
	_centres.append(walker.position)
	_walkers.append(walker)
	add_child(walker)


func _shaped(body: Node3D, shape: Shape3D) -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	return body
