@tool
extends RefCounted
# One handle of a sensor, in 2D or 3D. Its points are in the sensor's view space: X is ahead, Y
# to the side and Z up, in world units.

const WitsHandle := preload("handle.gd")

# Angle handles sit inside the rim, so that a narrow cone's do not cover the radius handle.
const ANGLE_REACH := 0.8
const LONGEST := 1e6

var sensor: Node
var property: StringName
var point: Vector3
# The axis that an angle opens toward. It is zero for a length.
var opening: Vector3


static func all_of(node: Node) -> Array[WitsHandle]:
	var radius: float = node.get(&"radius")
	var handles: Array[WitsHandle] = [WitsHandle.new(node, &"radius", Vector3.RIGHT * radius)]
	if &"fov_degrees" not in node:
		return handles
	var angles := {&"fov_degrees": Vector3.UP}
	# These two are off at 0, where their handles would cover others.
	if &"vertical_fov_degrees" in node and node.get(&"vertical_fov_degrees") > 0.0:
		angles[&"vertical_fov_degrees"] = Vector3.BACK
	var close: float = node.get(&"close_radius")
	if close > 0.0:
		handles.append(WitsHandle.new(node, &"close_radius", Vector3.LEFT * close))
	for angle: StringName in angles:
		var degrees: float = node.get(angle)
		var tip := Vector2.from_angle(deg_to_rad(degrees) / 2.0) * radius * ANGLE_REACH
		var axis: Vector3 = angles[angle]
		for side: Vector3 in [axis, -axis]:
			handles.append(WitsHandle.new(node, angle, Vector3.RIGHT * tip.x + side * tip.y, side))
	return handles


func _init(node: Node, title: StringName, at: Vector3, toward := Vector3.ZERO) -> void:
	sensor = node
	property = title
	point = at
	opening = toward


func value() -> float:
	return sensor.get(property)


func drag_to(to: Vector3, is_coarse: bool) -> void:
	if not to.is_finite():
		return
	if opening == Vector3.ZERO:
		var fine := 0.01 if sensor is Node3D else 1.0
		var coarse := 0.5 if sensor is Node3D else 16.0
		var step := coarse if is_coarse else fine
		sensor.set(property, clampf(snappedf(to.length(), step), step, LONGEST))
		return
	var degrees := 2.0 * rad_to_deg(absf(atan2(to.dot(opening), to.x)))
	var widest := 360.0 if property == &"fov_degrees" else 180.0
	sensor.set(property, clampf(snappedf(degrees, 15.0 if is_coarse else 1.0), 1.0, widest))


func commit(undo: EditorUndoRedoManager, before: float) -> void:
	if value() == before:
		return
	undo.create_action("Set %s" % property.capitalize(), UndoRedo.MERGE_DISABLE, sensor)
	undo.add_do_property(sensor, property, value())
	undo.add_undo_property(sensor, property, before)
	undo.commit_action()
