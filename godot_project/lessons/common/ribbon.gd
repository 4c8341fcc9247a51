extends MeshInstance3D
## Draws a line of some width through points in the world.

@export var width := 0.12

var _strip := ImmediateMesh.new()


func _ready() -> void:
	mesh = _strip


func trace(points: PackedVector3Array, color: Color) -> void:
	_strip.clear_surfaces()
	if points.size() < 2:
		return
	_strip.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	_strip.surface_set_color(color)
	for i: int in points.size() - 1:
		var side := (points[i + 1] - points[i]).cross(Vector3.UP).normalized() * width / 2.0
		for point: Vector3 in [points[i], points[i + 1]]:
			_strip.surface_add_vertex(to_local(point - side))
			_strip.surface_add_vertex(to_local(point + side))
	_strip.surface_end()
