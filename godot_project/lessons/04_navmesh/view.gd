extends Node
## Draws the navigation mesh, the path and the goal, and says what the mover is doing.

const Pen := preload("../common/pen.gd")
const LIFT := Vector3(0.0, 0.2, 0.0)
const WORDS: Dictionary[int, String] = {
	WitsMover3D.STATUS_IDLE: "Click somewhere",
	WitsMover3D.STATUS_MOVING: "STATUS_MOVING: on its way",
	WitsMover3D.STATUS_ARRIVED: "STATUS_ARRIVED: it is there",
	WitsMover3D.STATUS_WAITING: "STATUS_WAITING: the navmesh is not ready",
	WitsMover3D.STATUS_NO_PATH: "STATUS_NO_PATH: this is as near as it gets",
	WitsMover3D.STATUS_STUCK: "STATUS_STUCK: something holds it back",
}

@export var region: NavigationRegion3D
@export var mover: WitsMover3D


func _ready() -> void:
	var drawing := ImmediateMesh.new()
	_add_polygons(drawing, Mesh.PRIMITIVE_TRIANGLES, Color(Pen.WATER, 0.22))
	_add_polygons(drawing, Mesh.PRIMITIVE_LINES, Color(Pen.WATER.lightened(0.4), 0.8))
	$Polygons.mesh = drawing


func _process(_delta: float) -> void:
	var status := mover.get_status()
	$Path.trace(Transform3D(Basis.IDENTITY, LIFT) * mover.get_current_path(), Pen.GOLD)
	$Flag.visible = status != WitsMover3D.STATUS_IDLE and not mover.has_arrived()
	$Flag.position = mover.get_target_position()
	%Frame.show_status(WORDS.get(status, ""))


func _add_polygons(drawing: ImmediateMesh, primitive: Mesh.PrimitiveType, color: Color) -> void:
	var navmesh := region.navigation_mesh
	drawing.surface_begin(primitive)
	drawing.surface_set_color(color)
	for index: int in navmesh.get_polygon_count():
		var corners := navmesh.get_polygon(index)
		for i: int in corners.size():
			if primitive == Mesh.PRIMITIVE_TRIANGLES:
				drawing.surface_add_vertex(navmesh.vertices[corners[0]])
			drawing.surface_add_vertex(navmesh.vertices[corners[i - 1]])
			drawing.surface_add_vertex(navmesh.vertices[corners[i]])
	drawing.surface_end()
