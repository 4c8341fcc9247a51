@tool
extends GraphEdit
# Shows a chart (see chart.gd) as boxes and arrows, in the dock and in the debugger alike.
#
# GraphEdit's own connections only run rightwards from port to port, which suits no graph with
# cycles, so the arrows are drawn here.

signal state_clicked(path: String)
signal edge_clicked(edge: Dictionary)
signal state_activated(path: String)
signal edge_activated(edge: Dictionary)
signal state_menu_requested(path: String)
signal edge_menu_requested(edge: Dictionary)
# `from` is a machine's path, empty for the root, when the drag began on its "Any state".
signal transition_drawn(from: String, to: String)

const WitsArrows := preload("arrows.gd")
const WitsCard := preload("card.gd")
const WitsLayout := preload("layout.gd")

const DRAG_THRESHOLD := 6.0
const MENU_HEIGHT := 34.0
const SMALLEST_FIT := 0.45
const EDGE_ICONS := {
	"event": "Signals",
	"condition": "",
	"delay": "Timer",
	"always": "ArrowRight",
	"script": "Script",
}

# Whether arrows can be drawn with the mouse.
var is_editable := false
var chart := {}
# By state path, by the machine's path, and by edge id.
var state_cards := {}
var any_cards := {}
var edge_cards := {}

var _layout := WitsLayout.new()
var _boxes := {}
var _arrows := {}
var _edges := {}
var _pressed: WitsCard
var _press_position := Vector2.ZERO
var _pointer := Vector2.ZERO
var _is_dragging := false
var _hovered: WitsCard
# The zoom and scroll of the last fit. The view fits itself until the user changes them.
var _fitted := Vector3.INF


func _init() -> void:
	minimap_enabled = false
	show_grid = false
	show_arrange_button = false
	show_grid_buttons = false
	show_minimap_button = false
	show_zoom_buttons = false
	zoom_max = 4.0
	zoom_min = 0.1
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	resized.connect(_keep_fitted)
	var button := Button.new()
	button.text = "Fit"
	button.tooltip_text = "Show the whole machine."
	button.theme_type_variation = &"FlatButton"
	button.pressed.connect(fit)
	get_menu_hbox().add_child(button)


func _draw() -> void:
	var ink := get_theme_color("font_color", "Editor")
	var accent := get_theme_color("accent_color", "Editor")
	draw_set_transform(-scroll_offset, 0.0, Vector2(zoom, zoom))
	for path: String in state_cards:
		var card: WitsCard = state_cards[path]
		if card.look == WitsCard.WitsLook.GROUP:
			var frame := StyleBoxFlat.new()
			frame.bg_color = Color(accent if card.is_lit else ink, 0.05)
			frame.border_color = accent if card.is_lit or card.selected else Color(ink, 0.35)
			frame.set_border_width_all(1)
			frame.set_corner_radius_all(6)
			draw_style_box(frame, get_state_rect(path))
	var plain := get_theme_color("base_color", "Editor").lerp(ink, 0.65)
	for id: String in _arrows:
		var edge: Dictionary = _edges[id]
		var card: WitsCard = edge_cards[id]
		var is_near: bool = _hovered == card or (_hovered and _hovered.key in [edge.from, edge.to])
		var color := accent if card.is_lit or card.selected or is_near else plain
		WitsArrows.draw(self, WitsArrows.bend(_arrows[id].points), color, edge.kind == "script")
	if _is_dragging:
		var start := Rect2(_pressed.position_offset, _pressed.size).get_center()
		var target := _find_target()
		if target:
			draw_rect(get_state_rect(target).grow(3.0), accent, false, 2.0)
		WitsArrows.draw(self, [start, _pointer], accent, false)


# Does nothing when it shows that chart already.
func show_chart(new_chart: Dictionary) -> void:
	if new_chart == chart:
		return
	chart = new_chart
	_clear()
	var edges: Array = chart.get("edges", [])
	for state: Dictionary in chart.get("states", []):
		_add_state(state)
	if is_editable and state_cards:
		_add_any_state("")
	for edge: Dictionary in edges:
		_add_edge(edge)
	_layout.arrange()
	for card: WitsCard in _boxes:
		_place(card, _layout.boxes[_boxes[card]].title)
	for id: String in _arrows:
		_place(edge_cards[id], _arrows[id].label)
	_keep_fitted()


# Lights the active states, and the edges with these ids.
func light(paths: Array, edge_ids: Array) -> void:
	for path: String in state_cards:
		state_cards[path].is_lit = path in paths
	for id: String in edge_cards:
		edge_cards[id].is_lit = id in edge_ids
	queue_redraw()


# Marks the states and transitions with these paths.
func select(paths: Array) -> void:
	for path: String in state_cards:
		state_cards[path].selected = path in paths
	for id: String in edge_cards:
		edge_cards[id].selected = id in paths
	queue_redraw()


func fit() -> void:
	var editor_scale := EditorInterface.get_editor_scale()
	var room := Rect2(Vector2.ZERO, size).grow(-14.0 * editor_scale)
	room = room.grow_side(SIDE_TOP, -MENU_HEIGHT * editor_scale)
	var extent := _layout.boxes[0].rect.size.max(Vector2.ONE)
	var ratio := room.size / extent
	zoom = clampf(minf(ratio.x, ratio.y), SMALLEST_FIT * editor_scale, editor_scale)
	var wanted := -(room.position + ((room.size - extent * zoom) / 2.0).max(Vector2.ZERO)).round()
	scroll_offset = wanted
	_fitted = Vector3(scroll_offset.x, scroll_offset.y, zoom)
	queue_redraw()


# A state's box, with all that is inside it, in the graph's own coordinates.
func get_state_rect(path: String) -> Rect2:
	return _layout.boxes[_boxes[state_cards[path]]].rect


func _keep_fitted() -> void:
	if _fitted.is_finite() and _fitted != Vector3(scroll_offset.x, scroll_offset.y, zoom):
		queue_redraw()
		return
	fit()
	# GraphEdit limits the scroll to the extent that it last drew.
	if is_inside_tree() and not get_tree().process_frame.is_connected(fit):
		get_tree().process_frame.connect(fit, CONNECT_ONE_SHOT)


func _clear() -> void:
	for card: WitsCard in _boxes.keys() + edge_cards.values():
		remove_child(card)
		card.queue_free()
	for table: Dictionary in [state_cards, any_cards, edge_cards, _boxes, _arrows, _edges]:
		table.clear()
	_layout = WitsLayout.new()
	_pressed = null
	_hovered = null
	_is_dragging = false


func _add_state(state: Dictionary) -> void:
	var path: String = state.path
	var card := _add_card(
		WitsCard.WitsLook.GROUP if state.has_states else WitsCard.WitsLook.STATE, path
	)
	var task: Array = state.get("task", [])
	var title := path.get_file() + (" (parallel)" if state.is_parallel else "")
	if task and state.has_states:
		title += " (%s)" % task[0]
	card.set_text("\n".join([title] + task.slice(1)))
	var notes := PackedStringArray([path] + task)
	if state.is_entry:
		card.leading_icon = "Play"
		notes.append("Its machine starts here.")
	if state.resumes:
		card.trailing_icons.append("History")
		notes.append("It returns to the state that it was last in.")
	if state.script:
		notes.append(state.script)
	_annotate(card, notes, state.warning)
	_boxes[card] = _layout.add_box(_box_of(path.get_base_dir()), card.measure(), state.is_entry)
	state_cards[path] = card


func _add_any_state(machine: String) -> WitsCard:
	if machine not in any_cards:
		var card := _add_card(WitsCard.WitsLook.ANY, machine)
		card.set_text("Any state")
		card.tooltip_text = "Transitions from here apply in every state of this machine."
		_boxes[card] = _layout.add_box(_box_of(machine), card.measure())
		any_cards[machine] = card
	return any_cards[machine]


func _add_edge(edge: Dictionary) -> void:
	var from: String = edge.from
	var to: String = edge.to
	if (from and from not in state_cards) or (to and to not in state_cards):
		return
	var starts_inside := from.is_empty() or to.begins_with(from + "/")
	var source: int = _boxes[_add_any_state(from) if starts_inside else state_cards[from]]
	var card := _add_card(WitsCard.WitsLook.LABEL, edge.id)
	card.set_text(edge.text)
	card.leading_icon = EDGE_ICONS[edge.kind]
	_annotate(card, [edge.hint], edge.warning)
	edge_cards[edge.id] = card
	_edges[edge.id] = edge
	var arrow := _layout.add_arrow(source, _box_of(to) if to else source, card.measure())
	arrow.ends_at_label = to.is_empty()
	_arrows[edge.id] = arrow


func _add_card(look: WitsCard.WitsLook, key: String) -> WitsCard:
	var card := WitsCard.new()
	card.look = look
	card.key = key
	card.gui_input.connect(_on_card_input.bind(card))
	card.mouse_entered.connect(_hover.bind(card))
	card.mouse_exited.connect(_hover.bind(null))
	add_child(card)
	return card


func _annotate(card: WitsCard, notes: PackedStringArray, warning: String) -> void:
	if warning:
		card.is_faulty = true
		card.trailing_icons.append("NodeWarning")
		notes.append(warning)
	card.tooltip_text = "\n".join(notes)


func _place(card: WitsCard, rect: Rect2) -> void:
	card.position_offset = rect.position
	card.size = rect.size


func _box_of(path: String) -> int:
	return _boxes[state_cards[path]] if path else 0


func _hover(card: WitsCard) -> void:
	_hovered = card
	queue_redraw()


func _on_card_input(event: InputEvent, card: WitsCard) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	_pointer = card.position_offset + mouse.position
	var button := event as InputEventMouseButton
	if button == null:
		if card == _pressed and is_editable and card.look != WitsCard.WitsLook.LABEL:
			_is_dragging = _is_dragging or _pointer.distance_to(_press_position) > DRAG_THRESHOLD
			queue_redraw()
	elif button.button_index == MOUSE_BUTTON_LEFT:
		card.accept_event()
		if button.double_click and card.look == WitsCard.WitsLook.LABEL:
			edge_activated.emit(_edges[card.key])
		elif button.double_click:
			state_activated.emit(card.key)
		elif button.pressed:
			grab_focus()
			_pressed = card
			_press_position = _pointer
		elif card == _pressed:
			_release(card)
	elif button.button_index == MOUSE_BUTTON_RIGHT and button.pressed:
		card.accept_event()
		if _is_dragging:
			_end_drag()
		elif card.look == WitsCard.WitsLook.LABEL:
			edge_menu_requested.emit(_edges[card.key])
		else:
			state_menu_requested.emit(card.key)


func _release(card: WitsCard) -> void:
	var target := _find_target()
	var is_home := Rect2(card.position_offset, card.size).has_point(_pointer)
	var was_dragging := _is_dragging
	_end_drag()
	if is_home and card.look == WitsCard.WitsLook.LABEL:
		edge_clicked.emit(_edges[card.key])
	elif is_home:
		state_clicked.emit(card.key)
	elif was_dragging and target:
		transition_drawn.emit(card.key, target)


func _end_drag() -> void:
	_pressed = null
	_is_dragging = false
	queue_redraw()


# The innermost state under the pointer, but none that holds the start of the drag: letting go
# beside a state should cancel. A group's title always counts.
func _find_target() -> String:
	var found := ""
	for path: String in state_cards:
		var card: WitsCard = state_cards[path]
		var is_around := (_pressed.key + "/").begins_with(path + "/")
		var area := Rect2(card.position_offset, card.size) if is_around else get_state_rect(path)
		if card != _pressed and area.has_point(_pointer):
			found = path
	return found
