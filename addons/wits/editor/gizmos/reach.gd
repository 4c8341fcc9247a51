@tool
extends RefCounted
# The outline of a sensor's reach, in view space: X is ahead, Y to the side and Z up.

const CLASSES: Array[String] = ["WitsRangeSensor", "WitsFovSensor", "WitsSightSensor"]
const COLOR := Color(0.35, 0.78, 1.0)
const PROPERTIES: Array[StringName] = [
	&"radius", &"fov_degrees", &"vertical_fov_degrees", &"close_radius", &"forward_axis"
]
const STEP := TAU / 72.0

var _radius: float
var _half_angle := PI
var _half_height := 0.0
var _close_radius := 0.0


static func has_reach(node: Object) -> bool:
	return node.get_class().left(-2) in CLASSES


# From view space to global space. Like the sensor, it ignores scale.
static func frame_3d(sensor: Node3D) -> Transform3D:
	if not sensor.has_method(&"get_forward"):
		return Transform3D(Vector3.RIGHT, Vector3.BACK, Vector3.UP, sensor.global_position)
	var ahead: Vector3 = sensor.call(&"get_forward")
	var aside := ahead.cross(sensor.global_basis.y).normalized()
	return Transform3D(ahead, aside, aside.cross(ahead), sensor.global_position)


static func frame_2d(sensor: Node2D) -> Transform2D:
	var has_cone := sensor.has_method(&"get_forward")
	var ahead: Vector2 = sensor.call(&"get_forward") if has_cone else Vector2.RIGHT
	return Transform2D(ahead.angle(), sensor.global_position)


func _init(sensor: Node) -> void:
	_radius = sensor.get(&"radius")
	if &"fov_degrees" in sensor:
		_half_angle = deg_to_rad(_number(sensor, &"fov_degrees")) / 2.0
		_half_height = deg_to_rad(_number(sensor, &"vertical_fov_degrees")) / 2.0
		_close_radius = minf(_number(sensor, &"close_radius"), _radius)


# Pairs of points around the level slice.
func edges() -> PackedVector3Array:
	var lines := _arc(_half_angle, _radius, true)
	if _close_radius > 0.0:
		lines += _arc(PI, _close_radius)
	return lines


func triangles() -> PackedVector3Array:
	var rim := _arc(_half_angle, _radius)
	var corners := PackedVector3Array()
	for i in range(0, rim.size(), 2):
		corners.append_array([Vector3.ZERO, rim[i], rim[i + 1]])
	return corners


# Pairs of points that show the height of the view.
func cage() -> PackedVector3Array:
	var upright := Transform3D(Basis(Vector3.RIGHT, PI / 2.0))
	if _half_height > 0.0:
		var lines := upright * _arc(_half_height, _radius)
		for height: float in [_half_height, -_half_height]:
			var rim := _arc(_half_angle, _radius * cos(height))
			lines += Transform3D(Basis(), Vector3.BACK * _radius * sin(height)) * rim
		for angle: float in [_half_angle, -_half_angle]:
			var side := Transform3D(Basis(Vector3.BACK, angle)) * upright
			lines += side * _arc(_half_height, _radius, true)
		return lines
	var mouth := _half_angle if _half_angle < PI else PI / 2.0
	var across := Transform3D(Basis(Vector3.UP, PI / 2.0), Vector3.RIGHT * _radius * cos(mouth))
	return upright * _arc(_half_angle, _radius, true) + across * _arc(PI, _radius * sin(mouth))


static func _number(sensor: Node, property: StringName) -> float:
	return sensor.get(property) if property in sensor else 0.0


static func _arc(half_angle: float, radius: float, with_sides := false) -> PackedVector3Array:
	var lines := PackedVector3Array()
	var steps := maxi(ceili(2.0 * half_angle / STEP), 1)
	for i in steps:
		for end: int in [i, i + 1]:
			var angle := half_angle * (2.0 * end / steps - 1.0)
			lines.append(Vector3(cos(angle), sin(angle), 0.0) * radius)
	if with_sides and half_angle < PI:
		lines.append_array([Vector3.ZERO, lines[0], Vector3.ZERO, lines[-1]])
	return lines
