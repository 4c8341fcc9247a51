@tool
extends VBoxContainer
# The State Graph panel. It follows the selection, and turns gestures into edits.

const WitsChart := preload("chart.gd")
const WitsChartView := preload("chart_view.gd")
const WitsEdits := preload("edits.gd")
const WitsStateScripts := preload("../state_scripts.gd")

# Scripts, names and properties change without any one signal, so the panel looks again this often.
const REFRESH_SECONDS := 0.4

var view := WitsChartView.new()
var machine: Node

var _plugin: EditorPlugin
var _scripts: WitsStateScripts
var _edits: WitsEdits
var _menu := PopupMenu.new()
var _menu_actions: Array[Callable] = []
var _name_dialog := ConfirmationDialog.new()
var _name_field := LineEdit.new()
var _on_named := Callable()


func _init(plugin: EditorPlugin, scripts: WitsStateScripts) -> void:
	_plugin = plugin
	_scripts = scripts
	_edits = WitsEdits.new(plugin.get_undo_redo())
	name = "State Graph"
	custom_minimum_size.y = 260.0 * EditorInterface.get_editor_scale()
	view.is_editable = true
	view.state_clicked.connect(func(path: String) -> void: _select(_node_at(path)))
	view.edge_clicked.connect(_select_edge)
	view.state_activated.connect(_open_state)
	view.edge_activated.connect(_open_edge)
	view.transition_drawn.connect(_add_transition)
	view.state_menu_requested.connect(_show_state_menu)
	view.edge_menu_requested.connect(_show_edge_menu)
	view.popup_request.connect(func(_at: Vector2) -> void: _show_state_menu(""))
	view.delete_nodes_request.connect(func(_names: Array) -> void: _delete_selected())
	add_child(view)
	_build_toolbar()
	_build_popups()
	var timer := Timer.new()
	timer.wait_time = REFRESH_SECONDS
	timer.autostart = true
	timer.timeout.connect(refresh)
	add_child(timer)
	visibility_changed.connect(refresh, CONNECT_DEFERRED)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)
	plugin.scene_changed.connect(func(_scene: Node) -> void: _follow_selection())
	plugin.get_undo_redo().version_changed.connect(refresh, CONNECT_DEFERRED)
	plugin.get_undo_redo().history_changed.connect(refresh, CONNECT_DEFERRED)


func refresh() -> void:
	if not _has_machine():
		close.call_deferred()
	elif is_visible_in_tree():
		machine = WitsChart.root_of(machine)
		view.show_chart(WitsChart.of(machine, true))
		var paths: Array[String] = []
		for node: Node in EditorInterface.get_selection().get_selected_nodes():
			if machine.is_ancestor_of(node):
				paths.append(String(machine.get_path_to(node)))
		view.select(paths)


# Takes the panel away, unless it has a machine to show.
func close() -> void:
	if get_parent() and not _has_machine():
		# Otherwise the next panel would open in its place.
		if is_visible_in_tree():
			_plugin.hide_bottom_panel()
		_plugin.remove_control_from_bottom_panel(self)
		view.show_chart({})


func _has_machine() -> bool:
	return is_instance_valid(machine) and machine.is_inside_tree()


func _follow_selection() -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var root := WitsChart.root_of(selected[0]) if selected else null
	if root:
		var is_new := not _has_machine() or root != machine
		machine = root
		if get_parent() == null:
			_plugin.add_control_to_bottom_panel(self, name)
		if is_new or selected[0] is CustomStateMachine:
			_plugin.make_bottom_panel_item_visible(self)
		if is_new:
			view.fit()
	refresh()


func _build_toolbar() -> void:
	var button := Button.new()
	button.text = "Add State..."
	button.theme_type_variation = &"FlatButton"
	button.pressed.connect(_ask_for_state.bind("", false))
	view.get_menu_hbox().add_child(button)
	var hint := Label.new()
	hint.text = "Drag between states to add a transition. Right-click for more."
	hint.modulate.a = 0.55
	view.get_menu_hbox().add_child(hint)


func _build_popups() -> void:
	_menu.index_pressed.connect(func(index: int) -> void: _menu_actions[index].call())
	add_child(_menu)
	_name_field.placeholder_text = "Name, such as Patrol"
	_name_dialog.add_child(_name_field)
	_name_dialog.register_text_enter(_name_field)
	_name_dialog.confirmed.connect(func() -> void: _on_named.call())
	add_child(_name_dialog)


# Null when it has gone since the graph was drawn.
func _node_at(path: String) -> Node:
	return machine.get_node_or_null(path if path else ".") if _has_machine() else null


func _transition_of(edge: Dictionary) -> Node:
	return _node_at(edge.id) if edge.kind != "script" else null


func _select(node: Node) -> void:
	if node and WitsEdits.is_editable(node):
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
	refresh()


func _open_state(path: String) -> void:
	var state := _node_at(path)
	if state and path and state.get_script():
		_show_script(state.get_script())


func _select_edge(edge: Dictionary) -> void:
	EditorInterface.get_selection().clear()
	_select(_transition_of(edge))


func _open_edge(edge: Dictionary) -> void:
	if edge.kind == "script" and ResourceLoader.exists(edge.script):
		_show_script(load(edge.script), edge.line)


# The script editor takes the focus, and would then take the keys that are meant for the graph.
func _show_script(script: Script, line := -1) -> void:
	WitsStateScripts.open(script, line)
	view.grab_focus()
	await get_tree().process_frame
	if view.is_visible_in_tree():
		view.grab_focus()


func _add_transition(from: String, to: String) -> void:
	if _node_at(from) and _node_at(to):
		_select(_edits.add_transition(_node_at(from), _node_at(to)))


func _ask_for_state(path: String, is_machine: bool) -> void:
	_name_dialog.title = "Add Nested Machine" if is_machine else "Add State"
	_name_field.clear()
	_on_named = _add_state.bind(path, is_machine)
	_name_dialog.popup_centered(Vector2(300.0, 0.0) * EditorInterface.get_editor_scale())
	_name_field.grab_focus()


func _add_state(path: String, is_machine: bool) -> void:
	var chosen := _name_field.text.strip_edges().validate_node_name()
	if _node_at(path):
		_select(_edits.add_state(_node_at(path), chosen if chosen else "State", is_machine))


func _delete_selected() -> void:
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		if _has_machine() and machine.is_ancestor_of(node):
			_edits.remove(node)
	refresh()


func _show_state_menu(path: String) -> void:
	var state := _node_at(path)
	if state == null:
		return
	var items := {}
	if state is CustomStateMachine:
		items["Add State..."] = _ask_for_state.bind(path, false)
		items["Add Nested Machine..."] = _ask_for_state.bind(path, true)
	if path:
		if state.get_script() == null and WitsEdits.is_editable(state):
			items["Attach State Script..."] = _scripts.ask.bind(state)
		if state.get_parent() is CustomStateMachine and not state.get_parent().parallel:
			items["Start Here"] = _edits.set_entry.bind(state)
		items["Add Transition to Itself"] = _add_transition.bind(path, path)
		items["Delete"] = _edits.remove.bind(state)
	_show_menu(items)


func _show_edge_menu(edge: Dictionary) -> void:
	var transition := _transition_of(edge)
	if transition:
		_show_menu({"Delete": _edits.remove.bind(transition)})


func _show_menu(items: Dictionary) -> void:
	_menu.clear()
	_menu_actions.assign(items.values())
	for title: String in items:
		_menu.add_item(title)
	_menu.reset_size()
	_menu.position = get_screen_position() + get_local_mouse_position()
	_menu.popup()
