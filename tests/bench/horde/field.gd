extends Node3D
## The level of both hordes: square lots with walls, each with one target that runs laps of it.
##
## More enemies get more lots, so the crowd is as dense at every size.

const LOT := 30.0
const ENEMIES_PER_LOT := 125
const WALLS: Array[Rect2] = [
	Rect2(11, 12, 8, 1), Rect2(14, 16, 1, 4), Rect2(2, 2, 6, 1), Rect2(27, 18, 1, 7)
]
const WALL_HEIGHT := 2.0
const LAP_RADIUS := 9.0
const TARGET_SPEED := 4.0
const EYE := Vector3(0.0, 0.5, 0.0)
const SIGHT := 10.0
const FOV_DEGREES := 120.0
const BODY_RADIUS := 0.35
const WALK_SPEED := 1.5
const RUN_SPEED := 3.0
const STOP_DISTANCE := 1.0

var size: Vector2
## Whether the enemies are character bodies, which collide with everything and stand on a floor.
var has_bodies: bool
var walls: Array[Rect2] = []
var targets: Array[Node3D] = []
var enemies: Array[Node3D] = []

var _corners: Array[Vector2] = []
var _time := 0.0
var _capsule := CapsuleShape3D.new()


func _init(count: int, with_bodies := false) -> void:
	has_bodies = with_bodies
	var lots := ceili(float(count) / ENEMIES_PER_LOT)
	var columns := ceili(sqrt(lots))
	size = Vector2(columns, ceilf(float(lots) / columns)) * LOT
	for lot in lots:
		var corner := Vector2(lot % columns, floorf(float(lot) / columns)) * LOT
		_corners.append(corner)
		for wall in WALLS:
			_add_wall(Rect2(corner + wall.position, wall.size))
		_add_target()
	if has_bodies:
		_add_floor()
	_physics_process(0.0)


func _physics_process(delta: float) -> void:
	_time += delta
	for i in targets.size():
		var lap := Vector2.from_angle(i + _time * TARGET_SPEED / LAP_RADIUS) * LAP_RADIUS
		targets[i].position = lift(_corners[i] + Vector2(LOT, LOT) / 2.0 + lap) + EYE


## Adds [param count] enemies with this script, with the same places and routes for every script.
func populate(count: int, script: GDScript) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 6
	for i in count:
		var corner := _corners[floori(float(i) / ENEMIES_PER_LOT)]
		var enemy := _make_body() if has_bodies else Node3D.new()
		enemy.set_script(script)
		enemy.position = _open_spot(corner, random)
		enemy.rotation.y = random.randf() * TAU
		for stop in 4:
			enemy.route.append(_open_spot(corner, random))
		enemies.append(enemy)
		add_child(enemy)


func is_in_wall(point: Vector2, margin := 0.0) -> bool:
	for wall in WALLS:
		if wall.grow(margin).has_point(point.posmod(LOT)):
			return true
	return false


static func lift(point: Vector2) -> Vector3:
	return Vector3(point.x, 0.0, point.y)


func _open_spot(corner: Vector2, random: RandomNumberGenerator) -> Vector3:
	var spot := Vector2(random.randf_range(1.0, LOT - 1.0), random.randf_range(1.0, LOT - 1.0))
	return _open_spot(corner, random) if is_in_wall(spot, 0.8) else lift(corner + spot)


func _make_body() -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = _capsule
	holder.position.y = _capsule.height / 2.0
	var body := CharacterBody3D.new()
	body.collision_layer = 4
	body.collision_mask = 7
	body.add_child(holder)
	return body


func _add_floor() -> void:
	_capsule.radius = BODY_RADIUS
	_capsule.height = 1.7
	var box := BoxShape3D.new()
	box.size = lift(size * 2.0) + Vector3.UP
	var body := StaticBody3D.new()
	body.position = lift(size / 2.0) + Vector3.DOWN / 2.0
	_add_body(body, box)


func _add_wall(wall: Rect2) -> void:
	walls.append(wall)
	var box := BoxShape3D.new()
	box.size = Vector3(wall.size.x, WALL_HEIGHT, wall.size.y)
	var body := StaticBody3D.new()
	body.position = lift(wall.get_center()) + Vector3.UP * WALL_HEIGHT / 2.0
	_add_body(body, box)


func _add_target() -> void:
	var ball := SphereShape3D.new()
	ball.radius = 0.4
	var body := CharacterBody3D.new()
	body.collision_layer = 2
	body.add_to_group("player")
	targets.append(body)
	_add_body(body, ball)


func _add_body(body: PhysicsBody3D, shape: Shape3D) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	add_child(body)
