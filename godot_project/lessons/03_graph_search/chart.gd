extends Control
## Draws one of the two walks, and turns clicks into a new start or a cut edge.

const Pen := preload("../common/pen.gd")
const Walks := preload("walks.gd")
const RADIUS := 22.0

@export var title := ""
@export var subtitle := ""
@export_enum("bfs", "dfs") var shows := "bfs"

@onready var _lesson: Walks = owner


func _ready() -> void:
	_lesson.changed.connect(queue_redraw)


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var id := _lesson.graph.get_closest_point(click.position)
	if click.position.distance_to(_place(id)) <= RADIUS:
		_lesson.start = id
		_lesson.restart()
		return
	for edge: Vector2i in _lesson.edges:
		var near := Geometry2D.get_closest_point_to_segment(
			click.position, _place(edge.x), _place(edge.y)
		)
		if click.position.distance_to(near) < 12.0:
			_lesson.toggle(edge)
			return


func _draw() -> void:
	var order: PackedInt64Array = _lesson.get(shows).slice(0, _lesson.shown)
	for edge: Vector2i in _lesson.edges:
		if _lesson.graph.are_points_connected(edge.x, edge.y):
			draw_line(_place(edge.x), _place(edge.y), Pen.SLATE, 4.0, true)
		else:
			draw_dashed_line(_place(edge.x), _place(edge.y), Pen.RED.darkened(0.3), 2.0, 6.0)
	for id: int in _lesson.graph.get_point_ids():
		_draw_point(id, _place(id), RADIUS, Pen.SLATE)
	for i: int in order.size():
		var at := _place(order[i])
		var color := Pen.LIME if i == 0 else Pen.GOLD if i == order.size() - 1 else Pen.WATER
		if i > 0:
			var from := _place(_reached_from(order, i))
			Pen.arrow(self, from.move_toward(at, RADIUS), at.move_toward(from, RADIUS), 4.0, color)
		_draw_point(order[i], at, RADIUS, color)
		Pen.write(self, str(i + 1), at + Vector2(RADIUS + 13.0, 0.0), 17, Pen.CREAM)
		_draw_point(order[i], Vector2(18.0 + i * 31.0, size.y - 16.0), 14.0, color)
	Pen.write(self, title, Vector2(size.x / 2.0, -56.0), 24, Pen.GOLD)
	Pen.write(self, subtitle, Vector2(size.x / 2.0, -24.0), 17, Pen.CREAM)


func _place(id: int) -> Vector2:
	return _lesson.graph.get_point_position_2d(id)


## BFS comes to a point from its earliest visited neighbour, and DFS from its latest.
func _reached_from(order: PackedInt64Array, index: int) -> int:
	var earlier := Array(order.slice(0, index))
	var neighbours := earlier.filter(_lesson.graph.are_points_connected.bind(order[index]))
	return neighbours.front() if shows == "bfs" else neighbours.back()


func _draw_point(id: int, at: Vector2, radius: float, color: Color) -> void:
	draw_circle(at, radius, color, true, -1.0, true)
	Pen.write(self, char(65 + id), at, int(radius), Pen.CREAM if color == Pen.SLATE else Pen.INK)
