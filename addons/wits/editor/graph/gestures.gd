@tool
extends RefCounted
# The drags of an editable view, and the handles on the card under the mouse. It changes nothing
# itself. Boxes are named by their paths, and points are in the graph's coordinates.

signal moved(paths: Array, way: Vector2)
# `before` is the child of `parent` in front of which they go, or empty for the end.
signal dropped(paths: Array, parent: String, before: String, corner: Vector2)
signal linked(from: String, to: String)
signal linked_to_nothing(from: String, machine: String, point: Vector2)
signal retargeted(id: String, to: String)
signal row_moved(id: String, beside: String, is_after: bool)
signal add_requested(path: String)

enum WitsMode { NONE, BOX, ROW, LINK }

const WitsArrows := preload("arrows.gd")
const WitsBox := preload("box.gd")
const WitsChartView := preload("chart_view.gd")
const WitsRouter := preload("router.gd")

const HANDLE_RADIUS := 9.0
# A task that is let go this near its tree still belongs to it.
const TREE_REACH := 30.0

var is_dragging := false

var _view: WitsChartView
var _mode := WitsMode.NONE
var _start := Vector2.ZERO
var _box: WitsBox
var _row := {}
# The box whose handles show.
var _over: WitsBox


func _init(view: WitsChartView) -> void:
	_view = view
	view.mouse_exited.connect(_show_handles.bind(null))


# Lets an arrow follow the mouse until the next click.
func start_link(path: String) -> void:
	_box = _view.layout.boxes.get(path)
	_mode = WitsMode.LINK if _box else WitsMode.NONE
	is_dragging = _box != null
	_start = Vector2.INF
	_view.queue_redraw()


func cancel() -> void:
	_mode = WitsMode.NONE
	is_dragging = false
	_over = null
	_view.queue_redraw()


func get_hint() -> String:
	match _handle_at(_view.pointer):
		"link":
			return "Drag to another state to add a transition."
		"add":
			return "Add a child." if _over.state.takes_children else "Add a task after this one."
	return ""


# The middle of each of a box's handles, by "add" and "link".
func handles_of(box: WitsBox) -> Dictionary:
	var handles := {}
	var at := Vector2(box.card.end.x + _radius() - 3.0, box.title_rect().get_center().y)
	if box.state.takes_children or box.number:
		handles.add = at
		at.x += 2.0 * _radius() + 2.0
	if box.number == 0 and _view.has_machine():
		handles.link = at
	return handles


# Tells whether the event was used up.
func take(event: InputEvent) -> bool:
	var button := event as InputEventMouseButton
	var is_right := button != null and button.button_index == MOUSE_BUTTON_RIGHT and button.pressed
	if is_dragging and (is_right or event.is_action_pressed("ui_cancel")):
		cancel()
		return true
	if event is InputEventMouseMotion:
		_follow_mouse()
	elif button and button.button_index == MOUSE_BUTTON_LEFT:
		return _press(button) if button.pressed else _release()
	return is_dragging


func draw() -> void:
	if not is_dragging:
		_draw_handles()
	elif _mode == WitsMode.BOX:
		_draw_drop()
	elif _mode == WitsMode.ROW and _other_row():
		var rect: Rect2 = _other_row().rect
		_draw_gap(rect, _view.pointer.y > rect.get_center().y, 0.0)
	else:
		_draw_link()


func _press(event: InputEventMouseButton) -> bool:
	if is_dragging:
		return true
	var handle := _handle_at(_view.pointer)
	_start = _view.pointer
	_box = _over if handle else _view.card_at(_start)
	_row = _view.row_at(_start)
	_mode = WitsMode.NONE
	if handle == "link":
		_mode = WitsMode.LINK
		is_dragging = true
	elif handle == "add":
		add_requested.emit(_box.path)
	elif _box and not event.double_click:
		_mode = WitsMode.ROW if _row and _row.edge.kind != "script" else WitsMode.BOX
	return not handle.is_empty()


func _follow_mouse() -> void:
	if _mode != WitsMode.NONE:
		is_dragging = is_dragging or _has_left_start()
		_view.queue_redraw()
	elif _handle_at(_view.pointer).is_empty():
		_show_handles(_view.card_at(_view.pointer))
	else:
		_view.queue_redraw()


func _release() -> bool:
	if not is_dragging:
		_mode = WitsMode.NONE
		return false
	if _mode == WitsMode.LINK and not _has_left_start():
		start_link(_box.path)
		return true
	var mode := _mode
	cancel()
	if not _view.is_in_view(Rect2(_view.pointer, Vector2.ZERO)):
		return true
	var target := _find_target()
	if mode == WitsMode.BOX:
		_drop()
	elif mode == WitsMode.ROW and _other_row():
		var is_after: bool = _view.pointer.y > _other_row().rect.get_center().y
		row_moved.emit(_row.edge.id, _other_row().edge.id, is_after)
	elif mode == WitsMode.ROW and target:
		retargeted.emit(_row.edge.id, target.path)
	elif target:
		linked.emit(_box.path, target.path)
	elif mode == WitsMode.LINK and _view.card_at(_view.pointer) == null:
		var frame := _view.frame_at(_view.pointer)
		if frame.state.is_machine:
			linked_to_nothing.emit(_box.path, frame.path, _view.pointer)
	return true


func _drop() -> void:
	var paths := _dragged().map(func(box: WitsBox) -> String: return box.path)
	var drop := _find_drop()
	if drop:
		dropped.emit(paths, drop.parent.path, drop.before, _box.card.position + _way())
	elif _box.number == 0 and _way() != Vector2.ZERO:
		moved.emit(paths, _way())


func _has_left_start() -> bool:
	var pixels := _view.pointer.distance_to(_start) * _view.get_graph_transform().get_scale().x
	return pixels > WitsChartView.DRAG_THRESHOLD


func _way() -> Vector2:
	return (_view.pointer - _start).snappedf(WitsBox.GRID)


# The pressed box, and its selected siblings if it is selected itself.
func _dragged() -> Array:
	var selected := _view.painter.selected
	return _view.layout.parent_of(_box).children.filter(
		func(box: WitsBox) -> bool:
			return box == _box or (_box.path in selected and box.path in selected)
	)


func _is_dragged(box: WitsBox) -> bool:
	return _dragged().any(func(it: WitsBox) -> bool: return _is_within(box, it))


# Where the dragged boxes would go: {parent, before}, with `beside` and `is_after` between tasks.
# Empty when they keep their parent and their order.
func _find_drop() -> Dictionary:
	var parent := _view.layout.parent_of(_box)
	var card := _view.card_at(_view.pointer)
	var frame := _view.frame_at(_view.pointer)
	if _box.path.is_empty() or (card and _is_dragged(card)) or _is_dragged(frame):
		return {}
	if card == null and _box.number:
		card = _nearest_task()
	if card and (card.number or card.state.takes_children or (_box.number and card.path)):
		return {} if _is_dragged(card) or (card == parent and not _box.number) else _drop_on(card)
	var stays := _box.number == 0 and (frame == _view.layout.root or _is_within(parent, frame))
	if stays or not frame.state.is_machine or not _view.has_machine():
		return {}
	return {"parent": frame, "before": ""}


func _drop_on(card: WitsBox) -> Dictionary:
	var down := (_view.pointer.y - card.card.position.y) / card.card.size.y
	var is_on_middle := down > 0.25 and down < 0.75 and card.card.has_point(_view.pointer)
	if card.number == 0 or (card.state.takes_children and is_on_middle):
		return {"parent": card, "before": ""}
	var is_after := down > 0.5
	if is_after and card.children and not card.state.is_machine:
		var first: WitsBox = card.children[0]
		return {"parent": card, "before": first.path, "beside": first, "is_after": false}
	var parent := _view.layout.parent_of(card)
	var next := card.number - int(not is_after)
	var before: String = parent.children[next].path if next < parent.children.size() else ""
	return {"parent": parent, "before": before, "beside": card, "is_after": is_after}


func _nearest_task() -> WitsBox:
	var nearest: WitsBox
	var least := INF
	var frame := _view.frame_at(_view.pointer)
	for box: WitsBox in _view.layout.boxes.values():
		var gap := _view.pointer.distance_to(_view.pointer.clamp(box.card.position, box.card.end))
		var is_near: bool = (
			gap < TREE_REACH or (not frame.state.is_machine and _is_within(box, frame))
		)
		if box.number and is_near and gap < least:
			least = gap
			nearest = box
	return nearest


# The state at which a dragged arrow would end. A tree is entered only at its root.
func _find_target() -> WitsBox:
	var target := _view.card_at(_view.pointer)
	var frame := _view.frame_at(_view.pointer)
	if target == null and not frame.state.is_machine:
		target = frame
	var above := target
	while above and above != _view.layout.root:
		if above.state.is_machine and above != target and _is_within(_box, above):
			break
		if above.number:
			target = _view.layout.parent_of(above)
		above = _view.layout.parent_of(above)
	var is_any := target != null and target.path.is_empty()
	return null if target == _box or is_any or not _view.has_machine() else target


# The transition of the same card over which a row is dragged.
func _other_row() -> Dictionary:
	var row := _view.row_at(_view.pointer)
	var is_sibling: bool = not row.is_empty() and row.from == _row.from and row.edge != _row.edge
	return row if is_sibling and row.edge.kind != "script" else {}


func _show_handles(box: WitsBox) -> void:
	if box != _over:
		_over = box
		_view.queue_redraw()


func _handle_at(point: Vector2) -> String:
	var handles := handles_of(_over) if _over else {}
	for handle: String in handles:
		var away: Vector2 = (point - handles[handle]).abs()
		if (
			away.x <= _radius() + 2.0
			and away.y <= maxf(_radius(), WitsBox.TITLE_HEIGHT / 2.0) + 4.0
		):
			return handle
	return ""


func _radius() -> float:
	return HANDLE_RADIUS / minf(_view.zoom * 1.1, 1.0)


func _draw_handles() -> void:
	var look := _view.painter.look
	var handles := handles_of(_over) if _over else {}
	for handle: String in handles:
		var at: Vector2 = handles[handle]
		var is_hot := handle == _handle_at(_view.pointer)
		_view.painter.draw_disc(at, _radius(), look.accent if is_hot else look.card, look.accent)
		var strokes := [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]
		if handle == "link":
			strokes = strokes.slice(0, 2) + [Vector2.RIGHT, Vector2(0.2, -0.8)]
			strokes += [Vector2.RIGHT, Vector2(0.2, 0.8)]
		var points := strokes.map(func(it: Vector2) -> Vector2: return at + it * _radius() * 0.5)
		_view.draw_multiline(points, look.card if is_hot else look.accent, _radius() * 0.13, true)


func _draw_link() -> void:
	var painter := _view.painter
	var target := _find_target()
	var from: Rect2 = _row.rect if _mode == WitsMode.ROW else _box.title_rect()
	var to := target.card if target else Rect2(_view.pointer, Vector2.ZERO)
	if target:
		painter.draw_outline(target.rect.grow(4.0), painter.look.accent, 2)
	WitsArrows.draw(
		_view, WitsRouter.direct(from, to), painter.look.accent, painter.line_width(1.7)
	)


func _draw_drop() -> void:
	var painter := _view.painter
	var drop := _find_drop()
	for box: WitsBox in _dragged():
		painter.draw_panel(box.rect.grow(5.0), Color(painter.look.ground, 0.7))
	if "beside" in drop:
		_draw_gap(drop.beside.card, drop.is_after, 4.0)
	elif drop and drop.parent != _view.layout.root:
		painter.draw_outline(drop.parent.rect.grow(4.0), painter.look.accent, 2)
	var is_placed: bool = drop.parent.state.is_machine if drop else _box.number == 0
	# Beside the mouse, the card leaves the gap that it would fill in sight.
	var way := _way() if is_placed else _view.pointer + Vector2(14.0, 12.0) - _box.card.position
	_view.draw_set_transform_matrix(_view.get_graph_transform().translated_local(way))
	for box: WitsBox in _dragged():
		if is_placed:
			painter.draw_panel(box.rect, Color(painter.look.accent, 0.12))
		painter.draw_card(box)


func _draw_gap(rect: Rect2, is_after: bool, away: float) -> void:
	var y := rect.end.y + away if is_after else rect.position.y - away
	var accent := _view.painter.look.accent
	var start := Vector2(rect.position.x - 6.0, y)
	_view.draw_line(start, Vector2(rect.end.x + 6.0, y), accent, _view.painter.line_width(3.0))
	_view.painter.draw_disc(start, 4.0, accent, accent)


static func _is_within(box: WitsBox, outer: WitsBox) -> bool:
	return box == outer or box.path.begins_with(outer.path + "/")
