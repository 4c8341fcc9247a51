@tool
extends "canvas.gd"
# Shows a chart (see chart.gd) as boxes and arrows, in the dock and in the debugger alike.
# The path of "Any state" is empty, as is that of the outermost machine.

signal state_clicked(path: String)
signal edge_clicked(edge: Dictionary)
signal background_clicked
signal state_activated(path: String)
signal edge_activated(edge: Dictionary)
signal state_menu_requested(path: String)
signal edge_menu_requested(edge: Dictionary)

const WitsBox := preload("box.gd")
const WitsLayout := preload("layout.gd")
const WitsLook := preload("look.gd")
const WitsPainter := preload("painter.gd")
const WitsRouter := preload("router.gd")

const DRAG_THRESHOLD := 6.0
const SCROLL_RATE := 40.0
const DOT_SPACING := 40.0
# Laying out takes a moment, so it waits until the panel has stopped changing its size.
const RESIZE_SECONDS := 0.15
const MOST_REMEMBERED := 32

var is_editable := false
# Whether each box has a line for the notes of `mark`.
var is_live := false
# What it says while the chart has no states.
var empty_text := ""
var chart := {}
var layout := WitsLayout.new()
var painter := WitsPainter.new()
# In the graph's coordinates, as of the last mouse event.
var pointer := Vector2.ZERO
# Whether the last click was made with Ctrl or Shift.
var is_adding_click := false
# Gets the first look at the mouse, and draws on top. See gestures.gd.
var gestures: RefCounted

var _layouts := {}
var _press: Variant = null
var _is_panning := false
var _find := LineEdit.new()
var _resize_timer := Timer.new()


func _init() -> void:
	super()
	add_tool("Fit", "Show the whole brain (F).", fit, "CenterView")
	_find.placeholder_text = "Find"
	_find.tooltip_text = "Find a name, an event or a value. Enter goes to the next box."
	_find.clear_button_enabled = true
	_find.custom_minimum_size.x = 130.0 * EditorInterface.get_editor_scale()
	_find.set("keep_editing_on_text_submit", true)
	_find.text_changed.connect(_search.unbind(1))
	_find.text_submitted.connect(_go_to_found.unbind(1))
	get_menu_hbox().add_child(_find)
	_resize_timer.one_shot = true
	_resize_timer.timeout.connect(rebuild)
	add_child(_resize_timer)
	resized.connect(_on_resized)
	theme_changed.connect(_take_theme)
	mouse_exited.connect(_hover.bind(null))
	_take_theme()


func _draw() -> void:
	var look := painter.look
	draw_rect(Rect2(Vector2.ZERO, size), look.ground)
	_draw_dots()
	if layout.boxes.is_empty():
		var font_size := get_theme_font_size("main_size", "EditorFonts")
		var pen := Vector2(0.0, get_room().get_center().y)
		draw_string(
			look.font, pen, empty_text, HORIZONTAL_ALIGNMENT_CENTER, size.x, font_size, look.faint
		)
	draw_set_transform_matrix(get_graph_transform())
	var window := get_graph_transform().affine_inverse() * Rect2(Vector2.ZERO, size)
	painter.draw(self, layout, zoom, window)
	if gestures:
		gestures.draw()


# A drag near an edge scrolls, so that it can end at a box that was out of sight.
func _process(delta: float) -> void:
	if gestures == null or not gestures.is_dragging:
		return
	var mouse := get_graph_transform() * pointer
	var way := mouse.clamp(get_room().position, get_room().end) - mouse
	if way.length() > 1.0:
		pan_by(way.limit_length(MARGIN) * SCROLL_RATE * minf(delta, 0.05))
		pointer = to_graph(mouse)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		pointer = to_graph(event.position)
	if event is InputEventMouseButton and event.pressed and event.button_index not in WHEEL:
		grab_focus()
	if navigate(event):
		accept_event()
	elif gestures and gestures.take(event):
		_press = null
		accept_event()
	elif event is InputEventMouseMotion:
		_on_motion(event)
	elif event is InputEventMouseButton:
		_on_button(event)
		accept_event()
	elif event is InputEventKey and event.pressed and event.get_keycode_with_modifiers() == KEY_F:
		fit()
		accept_event()


func _get_tooltip(at: Vector2) -> String:
	if gestures and gestures.get_hint():
		return gestures.get_hint()
	var row := row_at(to_graph(at))
	if row:
		return ("%s\n%s" % [row.edge.hint, row.edge.warning]).strip_edges()
	var box := card_at(to_graph(at))
	if box == null:
		return ""
	if box.path.is_empty():
		return "Transitions from here apply in every state."
	var notes := ["%s (%s)" % [box.path, box.state.kind]]
	notes += box.state.lines.map(func(line: Array) -> String: return "%s %s" % line)
	notes.append("Its machine starts here." if box.state.is_entry else "")
	notes.append("It returns to the state that it was last in." if box.state.resumes else "")
	notes += [box.state.script, box.state.scene, box.state.warning]
	notes.append(get_marks(box.path).get("hint", get_marks(box.path).get("note", "")))
	return "\n".join(notes.filter(func(note: String) -> bool: return not note.is_empty()))


# Does nothing when it shows that chart already.
func show_chart(new_chart: Dictionary) -> void:
	if new_chart == chart:
		return
	chart = new_chart
	var id: int = chart.get("root", {}).get("id", 0) if chart else -1
	var known: WitsLayout = _layouts.get(id, WitsLayout.new())
	var is_other := known != layout
	_layouts.erase(id)
	_layouts[id] = known
	if _layouts.size() > MOST_REMEMBERED:
		_layouts.erase(_layouts.keys()[0])
	layout = known
	rebuild()
	if is_other:
		fit()


# Lays the chart out again. `is_fresh` forgets where its boxes were.
func rebuild(is_fresh := false) -> void:
	if gestures:
		gestures.cancel()
	var before := layout.get_places()
	layout.build(chart, painter.look, is_editable, is_live)
	var room := get_room().size / EditorInterface.get_editor_scale()
	layout.arrange(room - Vector2.ONE * WitsRouter.STUB, is_fresh)
	painter.routes = WitsRouter.new().route(layout)
	_search()
	var is_reshaped := (
		not layout.is_edited and not layout.is_saved and before != layout.get_places()
	)
	var has_grown := not is_in_view(get_extent())
	if is_fresh or (not is_moved and (is_reshaped or has_grown or layout.has_new_room)):
		fit()


# Lights the running states and tasks, and the edges with these ids.
func light(paths: Array, edge_ids: Array) -> void:
	painter.lit = _set_of(paths + edge_ids)
	painter.lit.erase("")
	queue_redraw()


# Shows what a running brain does, in place of all earlier marks. By path, each has any of: note,
# tone ("plain", "good", "bad" or "wait"), bar (0 to 1), badge, has_breakpoint and hint.
func mark(marks: Dictionary) -> void:
	painter.marks = marks
	queue_redraw()


# Marks the states and transitions with these paths, and brings a new choice into view.
func select(paths: Array) -> void:
	var chosen := _set_of(paths)
	if chosen == painter.selected:
		return
	painter.selected = chosen
	if paths.size() == 1 and _rect_of(paths[0]).has_area():
		reveal_rect(_rect_of(paths[0]))
	queue_redraw()


func fit() -> void:
	fit_rect(get_extent())
	if layout.boxes.is_empty():
		# The first state goes to the top left, which leaves room for the next.
		pan = get_room().position + Vector2.ONE * DOT_SPACING / 2.0


# All boxes and arrows, in the graph's coordinates.
func get_extent() -> Rect2:
	var extent := layout.extent()
	for route: PackedVector2Array in painter.routes.values():
		for corner: Vector2 in route:
			extent = extent.expand(corner)
	return extent


func set_folded(path: String, is_folded: bool) -> void:
	var box: WitsBox = layout.boxes.get(path)
	if box and is_folded != (box.state.id in layout.folded):
		if not layout.folded.erase(box.state.id):
			layout.folded[box.state.id] = true
		rebuild()


# A tree that is edited as a scene of its own has no machine, and so no states to link.
func has_machine() -> bool:
	return chart.get("root", {}).get("is_machine", true)


# `key` is a path or an edge's id.
func is_lit(key: String) -> bool:
	return key in painter.lit


func get_marks(path: String) -> Dictionary:
	return painter.marks.get(path, {})


func get_paths() -> Array:
	return layout.boxes.keys().filter(func(path: String) -> bool: return not path.is_empty())


# The middle of a state's title or of an edge's row, in the window.
func get_screen_point(key: String) -> Vector2:
	return get_global_transform() * get_graph_transform() * _rect_of(key).get_center()


# A state's box, with all that is inside it, in the graph's own coordinates.
func get_state_rect(path: String) -> Rect2:
	return layout.boxes[path].rect


func card_at(point: Vector2) -> WitsBox:
	for box: WitsBox in layout.boxes.values():
		if box.card.has_point(point):
			return box
	return null


# Empty when there is none, or the view is too far out to show rows.
func row_at(point: Vector2) -> Dictionary:
	for row: Dictionary in layout.rows.values():
		if row.rect.has_point(point) and zoom >= WitsPainter.OVERVIEW_ZOOM:
			return row
	return {}


# The innermost machine or tree around `point`.
func frame_at(point: Vector2) -> WitsBox:
	var found := layout.root
	for box: WitsBox in layout.boxes.values():
		if box.is_framed() and box.rect.has_point(point):
			found = box
	return found


func _rect_of(key: String) -> Rect2:
	if key in layout.rows:
		return layout.rows[key].rect
	return layout.find(key).title_rect() if layout.find(key) else Rect2()


func _take_theme() -> void:
	painter.look = WitsLook.new()
	update_bar_theme()
	queue_redraw()


func _on_resized() -> void:
	if not _resize_timer.is_inside_tree():
		return
	_resize_timer.start(RESIZE_SECONDS)
	if not is_moved:
		fit()


func _draw_dots() -> void:
	var step := DOT_SPACING * get_graph_transform().get_scale().x
	while step < DOT_SPACING * 0.75:
		step *= 2.0
	var dots := PackedVector2Array()
	var first := pan.posmod(step)
	for column: int in ceili(size.x / step):
		for row: int in ceili(size.y / step):
			var dot := (first + Vector2(column, row) * step).round()
			dots.append_array([dot, dot + Vector2(2.0, 0.0)])
	if dots:
		draw_multiline(dots, Color(painter.look.ink, 0.08), 2.0)


# A row, or else the arrow that leaves it.
func _edge_at(point: Vector2) -> Dictionary:
	if card_at(point):
		return row_at(point).get("edge", {})
	for id: String in painter.routes:
		var line: PackedVector2Array = painter.routes[id]
		for index: int in range(1, line.size()):
			var near := Geometry2D.get_closest_point_to_segment(point, line[index - 1], line[index])
			if near.distance_to(point) < 4.0 / zoom:
				return layout.rows[id].edge
	return {}


func _hover(key: Variant) -> void:
	if key != painter.hovered:
		painter.hovered = key
		queue_redraw()


func _on_motion(event: InputEventMouseMotion) -> void:
	if _press != null and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_is_panning = _is_panning or event.position.distance_to(_press) > DRAG_THRESHOLD
		if _is_panning:
			pan_by(event.position - _press)
			_press = event.position
		return
	var edge := _edge_at(pointer)
	var box := card_at(pointer)
	if edge:
		_hover(edge.id)
	elif box:
		_hover(box.path)
	else:
		_hover(null)


func _on_button(event: InputEventMouseButton) -> void:
	var edge := _edge_at(pointer)
	var box := card_at(pointer)
	var is_on_fold := box != null and box.can_fold() and box.fold_rect().has_point(pointer)
	if event.button_index == MOUSE_BUTTON_RIGHT and event.pressed:
		if edge:
			edge_menu_requested.emit(edge)
		else:
			state_menu_requested.emit((box if box else frame_at(pointer)).path)
	elif event.button_index != MOUSE_BUTTON_LEFT:
		return
	elif event.double_click and not is_on_fold:
		if edge:
			edge_activated.emit(edge)
		elif box:
			state_activated.emit(box.path)
	elif event.pressed:
		_press = event.position
		_is_panning = false
	elif _press != null:
		_press = null
		is_adding_click = event.shift_pressed or event.is_command_or_control_pressed()
		if not _is_panning:
			_click(edge, box, is_on_fold)


func _click(edge: Dictionary, box: WitsBox, is_on_fold: bool) -> void:
	if edge:
		edge_clicked.emit(edge)
	elif is_on_fold:
		set_folded(box.path, box.hidden == 0)
	elif box:
		state_clicked.emit(box.path)
	else:
		background_clicked.emit()


func _search() -> void:
	var wanted := _find.text.strip_edges()
	painter.found = null
	if wanted:
		painter.found = _boxes_with(wanted)
	queue_redraw()


# The paths of the boxes that show this text, or hide it in a fold.
func _boxes_with(wanted: String) -> Dictionary:
	var found := {}
	for state: Dictionary in chart.get("states", []):
		var texts: Array = state.lines.map(func(line: Array) -> String: return line[1])
		if " ".join(texts + [state.path.get_file()]).containsn(wanted) and layout.find(state.path):
			found[layout.find(state.path).path] = true
	for edge: Dictionary in chart.get("edges", []):
		if edge.text.containsn(wanted) and layout.find(edge.from):
			found[layout.find(edge.from).path] = true
	return found


func _go_to_found() -> void:
	var paths: Array = painter.found.keys() if painter.found else []
	if paths.is_empty():
		return
	var last := paths.find(painter.selected.keys()[0]) if painter.selected else -1
	var path: String = paths[(last + 1) % paths.size()]
	if zoom < WitsPainter.OVERVIEW_ZOOM:
		zoom_by(1.0 / zoom, get_graph_transform() * _rect_of(path).get_center())
	select([path])
	is_adding_click = false
	state_clicked.emit(path)


static func _set_of(keys: Array) -> Dictionary:
	var members := {}
	for key: String in keys:
		members[key] = true
	return members
