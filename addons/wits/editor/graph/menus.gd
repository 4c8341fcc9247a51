@tool
extends PopupMenu
# The ways to reach the graph's commands: its toolbar, its right-click menus and its keys.

# The kind and the name are empty when the user is yet to choose them.
signal rename_requested(kind: String, title: String)

const WitsChart := preload("chart.gd")
const WitsChartView := preload("chart_view.gd")
const WitsCommands := preload("commands.gd")
const WitsNames := preload("../rename/names.gd")
const WitsStateScripts := preload("../state_scripts.gd")

const CTRL := KEY_MASK_CMD_OR_CTRL
const MOST_NAMES := 6
const WAYS := {
	KEY_LEFT: Vector2.LEFT, KEY_RIGHT: Vector2.RIGHT, KEY_UP: Vector2.UP, KEY_DOWN: Vector2.DOWN
}

var _view: WitsChartView
var _commands: WitsCommands
var _scripts: WitsStateScripts
var _actions: Array[Callable] = []
var _selection_tools: Array[Button] = []


func _init(view: WitsChartView, commands: WitsCommands, scripts: WitsStateScripts) -> void:
	_view = view
	_commands = commands
	_scripts = scripts
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	id_pressed.connect(func(id: int) -> void: _actions[id].call())
	view.state_menu_requested.connect(_show_for_state)
	view.edge_menu_requested.connect(_show_for_edge)
	view.gui_input.connect(_on_input)
	var built_in := view.get_menu_hbox().get_children()
	view.add_tool("Add...", "Add a state or a task (Ctrl+A).", commands.add_near_selected, "Add")
	_selection_tools = [
		view.add_tool(
			"Wrap...",
			"Put the selection into a new parent (Ctrl+G).",
			commands.wrap_selected,
			"Reparent"
		),
		view.add_tool("", "Duplicate (Ctrl+D).", commands.duplicate_selected, "Duplicate"),
		view.add_tool("", "Delete (Delete).", commands.delete_selected, "Remove"),
	]
	view.get_menu_hbox().add_child(VSeparator.new())
	var hint := "List the events and values, and rename one."
	view.add_tool("Names...", hint, rename_requested.emit.bind("", ""), "Rename")
	view.add_tool(
		"Arrange", "Lay all boxes out anew, to fill the panel.", commands.arrange, "GridLayout"
	)
	for control: Node in built_in:
		control.get_parent().move_child(control, -1)


func update_tools() -> void:
	var selected := _commands.get_selected()
	for button: Button in _selection_tools:
		button.disabled = selected.is_empty()
	_view.tip.text = _tip_for(selected[0] if selected else null)


func _tip_for(node: Node) -> String:
	if node is WitsTransition:
		return "Set its event, condition or delay in the Inspector."
	if node is WitsTask or (node and node.get_parent() is WitsTask):
		return "Point at a task and press its + to add one. Drag tasks to reorder them."
	if _view.layout.boxes.is_empty() or not _view.has_machine():
		return ""
	return "Point at a state and drag its arrow to add a transition. Right-click for more."


func _show_for_state(path: String) -> void:
	var node := _commands.node_at(path)
	if node == null:
		return
	var is_on_card := path != "" and _view.card_at(_view.pointer) != null
	_begin(node if is_on_card else null)
	var point := Vector2.INF if _view.card_at(_view.pointer) else _view.pointer
	var title := "Add to %s..." % node.name if WitsChart.takes_children(node) else "Add Beside..."
	_offer(title, "Add", _commands.add_near.bind(node, point), CTRL | KEY_A)
	if _view.card_at(_view.pointer) and _view.has_machine():
		_offer("Add Transition", "Signals", _view.gestures.start_link.bind(path))
	if is_on_card:
		_offer_for_state(node, path)
	else:
		_offer("Arrange", "GridLayout", _commands.arrange)
		_offer("Rename Event or Value...", "Rename", rename_requested.emit.bind("", ""))
	_open()


func _offer_for_state(node: Node, path: String) -> void:
	var parent := node.get_parent()
	if parent is CustomStateMachine:
		_offer("Add Transition to Itself", "Loop", _commands.link.bind(path, path))
		if not parent.parallel:
			var entry := {"entry_state": String(node.name)}
			_offer(
				"Start Here", "Play", _commands.edits.assign.bind("Set Entry State", parent, entry)
			)
	add_separator()
	if node.get_script():
		_offer("Open Script", "Script", _commands.open.bind(node), KEY_ENTER)
	elif _view.layout.boxes[path].state.scene:
		_offer("Open Scene", "InstanceOptions", _commands.open.bind(node), KEY_ENTER)
	else:
		_offer("Attach State Script...", "ScriptCreate", _attach_script.bind(node))
	_offer("Rename", "Rename", _commands.rename.bind(node), KEY_F2)
	_offer_names(node)
	add_separator()
	if parent is CustomStateMachine and not WitsChart.takes_children(node):
		_offer("Turn Into Tree...", "Reload", _commands.ask_to_turn.bind(node))
	_offer("Wrap In...", "Reparent", _commands.wrap_selected, CTRL | KEY_G)
	if parent is WitsTask:
		_offer_order(node)
	if node != _commands.brain and parent != _commands.brain:
		_offer("Move Out of %s" % parent.name, "MoveLeft", _commands.move_out.bind(node))
	if node.scene_file_path.is_empty():
		_offer("Save Branch as Scene...", "CreateNewSceneFrom", _commands.ask_to_save.bind(node))
	_offer_last()


func _show_for_edge(edge: Dictionary) -> void:
	var transition := _commands.node_at(edge.id) if edge.kind != "script" else null
	if transition:
		_begin(transition)
		_offer_names(transition)
		_offer_order(transition)
		_offer_last()
		_open()


func _offer_names(node: Node) -> void:
	for kind: String in ["event", "value"]:
		for each: String in WitsNames.held_by(node, kind).slice(0, MOST_NAMES):
			var text := 'Rename %s "%s"...' % [kind.capitalize(), each]
			_offer(text, "Rename", rename_requested.emit.bind(kind, each))


func _offer_order(node: Node) -> void:
	_offer("Move Up", "MoveUp", _commands.shift.bind(node, -1), CTRL | KEY_UP)
	_offer("Move Down", "MoveDown", _commands.shift.bind(node, 1), CTRL | KEY_DOWN)


func _offer_last() -> void:
	_offer("Duplicate", "Duplicate", _commands.duplicate_selected, CTRL | KEY_D)
	add_separator()
	_offer("Delete", "Remove", _commands.delete_selected, KEY_DELETE)


# The commands act on the selection, so `node` must be a part of that.
func _begin(node: Node) -> void:
	clear()
	_actions.clear()
	if node and node not in _commands.get_selected():
		_commands.select([node])


func _offer(text: String, icon: String, action: Callable, key := 0) -> void:
	if key & CTRL:
		key = key & ~CTRL | (KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL)
	add_icon_item(_view.painter.look.editor_icon(icon), text, _actions.size(), key as Key)
	_actions.append(action)


func _open() -> void:
	reset_size()
	position = _view.get_screen_transform() * _view.get_graph_transform() * _view.pointer
	popup()


func _attach_script(node: Node) -> void:
	if _commands.edits.may_change([node]):
		_scripts.ask(node)


func _on_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or not _commands.has_brain() or _view.gestures.is_dragging:
		return
	var action := _find_action(key)
	if action.is_valid():
		_view.accept_event()
		if not key.echo or key.keycode in WAYS:
			action.call()


func _find_action(key: InputEventKey) -> Callable:
	if key.shift_pressed or key.alt_pressed:
		return Callable()
	var selected := _commands.get_selected()
	var node: Node = selected[0] if selected.size() == 1 else null
	var actions := {KEY_DELETE: _commands.delete_selected, KEY_BACKSPACE: _commands.delete_selected}
	for code: Key in WAYS:
		actions[code] = _step.bind(node, WAYS[code])
	if node and not node is WitsTransition:
		actions[KEY_F2] = _commands.rename.bind(node)
		actions[KEY_ENTER] = _commands.open.bind(node)
	if key.is_command_or_control_pressed():
		actions = {
			KEY_A: _commands.add_near_selected,
			KEY_D: _commands.duplicate_selected,
			KEY_G: _commands.wrap_selected,
		}
		if node:
			actions[KEY_UP] = _commands.shift.bind(node, -1)
			actions[KEY_DOWN] = _commands.shift.bind(node, 1)
	return actions.get(key.keycode, Callable())


# Selects the nearest card or row in that direction.
func _step(node: Node, way: Vector2) -> void:
	var from := _view.get_screen_point(_commands.path_of(node)) if node else -way * 1e5
	var nearest: Node
	var least := INF
	for path: String in _view.get_paths() + _view.layout.rows.keys():
		var away := _view.get_screen_point(path) - from
		var cost := away.dot(way) + 3.0 * absf(away.cross(way))
		var is_node: bool = (
			path not in _view.layout.rows or _view.layout.rows[path].edge.kind != "script"
		)
		if away.dot(way) > 2.0 and cost < least and is_node:
			least = cost
			nearest = _commands.node_at(path)
	if nearest:
		_commands.select([nearest])
