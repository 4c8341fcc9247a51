extends Control
## Draws one of the two searches, and turns the mouse into walls and moved ends.

enum Brush { WALL, FLOOR, START, GOAL }

const Pen := preload("../common/pen.gd")
const Searches := preload("searches.gd")
const CELL := 29.0

@export var title := ""
@export_enum("bfs", "astar") var shows := "bfs"

var _brush := Brush.WALL
var _last_point := Vector2.ZERO

@onready var _lesson: Searches = owner


func _ready() -> void:
	_lesson.changed.connect(queue_redraw)


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse is InputEventMouseButton and mouse.is_pressed():
		if mouse.button_index == MOUSE_BUTTON_LEFT:
			_brush = _brush_for(_cell_at(mouse.position))
			_last_point = mouse.position
			_stroke(mouse.position)
	elif mouse is InputEventMouseMotion and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_stroke(mouse.position)


func _draw() -> void:
	var search: WitsGridSearch = _lesson.get(shows)
	var path := search.get_path()
	for y: int in _lesson.size.y:
		for x: int in _lesson.size.x:
			_fill(
				Vector2i(x, y),
				Pen.STONE if _lesson.grid.is_point_solid(Vector2i(x, y)) else Pen.PANEL
			)
	for cell: Vector2i in search.get_visited():
		var count := search.get_step_count(cell)
		_fill(cell, Pen.BLUE.lerp(Pen.PURPLE, minf(count / 24.0, 1.0)).darkened(0.2))
		Pen.write(self, str(count), centre_of(cell), 12, Pen.CREAM)
	if path.is_found():
		_number(path.cells, search, Pen.GOLD)
	else:
		_number(search.get_frontier(), search, Pen.WATER)
	_mark(_lesson.start, "S", Pen.LIME)
	_mark(_lesson.goal, "G", Pen.RED)
	var tally := "%d cells visited" % search.get_visited_count()
	if search.is_finished():
		tally += ", %d steps" % (path.cells.size() - 1) if path.is_found() else ", no way through"
	Pen.write(self, title, Vector2(size.x / 2.0, -56.0), 24, Pen.GOLD)
	Pen.write(self, tally, Vector2(size.x / 2.0, -24.0), 17, Pen.CREAM)


func centre_of(cell: Vector2i) -> Vector2:
	return (Vector2(cell) + Vector2(0.5, 0.5)) * CELL


func _cell_at(point: Vector2) -> Vector2i:
	return Vector2i(point / CELL).clamp(Vector2i.ZERO, _lesson.size - Vector2i.ONE)


func _brush_for(cell: Vector2i) -> Brush:
	if cell == _lesson.start:
		return Brush.START
	if cell == _lesson.goal:
		return Brush.GOAL
	return Brush.FLOOR if _lesson.grid.is_point_solid(cell) else Brush.WALL


## A quick mouse skips cells, so the stroke goes the whole way from its last point.
func _stroke(to: Vector2) -> void:
	_dab(_cell_at(_last_point))
	while _last_point != to:
		_last_point = _last_point.move_toward(to, CELL / 2.0)
		_dab(_cell_at(_last_point))


func _dab(cell: Vector2i) -> void:
	if _brush == Brush.WALL or _brush == Brush.FLOOR:
		_lesson.paint(cell, _brush == Brush.WALL)
	elif _brush_for(cell) == Brush.WALL:
		_lesson.set("start" if _brush == Brush.START else "goal", cell)
		_lesson.restart()


func _fill(cell: Vector2i, color: Color) -> void:
	draw_rect(Rect2(Vector2(cell) * CELL, Vector2(CELL, CELL)).grow(-1.0), color)


func _number(cells: Array[Vector2i], search: WitsGridSearch, color: Color) -> void:
	for cell: Vector2i in cells:
		_fill(cell, color)
		Pen.write(self, str(search.get_step_count(cell)), centre_of(cell), 12, Pen.INK)


func _mark(cell: Vector2i, letter: String, color: Color) -> void:
	_fill(cell, color)
	Pen.write(self, letter, centre_of(cell), 18, Pen.INK)
