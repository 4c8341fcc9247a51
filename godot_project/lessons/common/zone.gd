extends MeshInstance3D
## Paints on the floor what its parent, a sensor, covers. It turns red while that has a target.

const Pen := preload("pen.gd")
const SLICES := 360
const HEIGHT := 0.04

## How far to paint for a sensor that has no radius.
@export var reach := 30.0
## The layers that cut the paint short.
@export_flags_3d_physics var wall_mask := 0

var _fan := ImmediateMesh.new()

@onready var _sensor: Node3D = get_parent()


func _ready() -> void:
	mesh = _fan


func _physics_process(_delta: float) -> void:
	var color := Pen.RED if _sensor.get_nearest_target() else Pen.GOLD
	var rim := _find_rim()
	var centre := _on_floor(global_position)
	_fan.clear_surfaces()
	_fan.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for i: int in SLICES:
		var inner := rim[i].move_toward(centre, 0.08)
		var next_inner := rim[i + 1].move_toward(centre, 0.08)
		_add([centre, inner, next_inner], Color(color, 0.3))
		_add([inner, rim[i], rim[i + 1], inner, rim[i + 1], next_inner], color)
	_fan.surface_end()


func _find_rim() -> PackedVector3Array:
	var radius: float = _sensor.radius if "radius" in _sensor else reach
	var angle := deg_to_rad(_sensor.fov_degrees) if "fov_degrees" in _sensor else TAU
	var rim := PackedVector3Array()
	for i: int in SLICES + 1:
		var direction := -global_basis.z.rotated(Vector3.UP, angle * (float(i) / SLICES - 0.5))
		var end := global_position + direction * radius
		if wall_mask:
			var ray := PhysicsRayQueryParameters3D.create(global_position, end, wall_mask)
			end = get_world_3d().direct_space_state.intersect_ray(ray).get("position", end)
		rim.append(_on_floor(end))
	return rim


func _on_floor(point: Vector3) -> Vector3:
	return to_local(Vector3(point.x, HEIGHT, point.z))


func _add(corners: PackedVector3Array, color: Color) -> void:
	_fan.surface_set_color(color)
	for corner: Vector3 in corners:
		_fan.surface_add_vertex(corner)
