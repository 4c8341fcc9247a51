@tool
extends Node
# What the user can do to the brain in the graph. It asks what it must know, and then edits.

signal script_requested(script: Script, line: int)

const WitsBox := preload("box.gd")
const WitsCatalog := preload("catalog.gd")
const WitsChart := preload("chart.gd")
const WitsChartView := preload("chart_view.gd")
const WitsEdits := preload("edits.gd")
const WitsGestures := preload("gestures.gd")
const WitsPicker := preload("picker.gd")
const WitsPlaces := preload("places.gd")
const WitsStep := preload("../step.gd")

# An outermost machine, or a task under no machine. It may have been freed.
var brain: Node
var edits: WitsEdits
var picker := WitsPicker.new()
var name_field := LineEdit.new()

var _view: WitsChartView
var _file_dialog: EditorFileDialog
# The ids of the nodes that are being renamed and saved.
var _renamed := 0
var _saved := 0


func _init(view: WitsChartView, undo: EditorUndoRedoManager) -> void:
	_view = view
	edits = WitsEdits.new(undo)
	add_child(picker)
	name_field.visible = false
	name_field.context_menu_enabled = false
	name_field.text_submitted.connect(_view.grab_focus.unbind(1))
	name_field.focus_exited.connect(_end_rename)
	name_field.gui_input.connect(_on_name_input)
	view.add_child(name_field)
	var gestures := WitsGestures.new(view)
	view.gestures = gestures
	gestures.moved.connect(_move_boxes)
	gestures.dropped.connect(_drop)
	gestures.linked.connect(link)
	gestures.linked_to_nothing.connect(_link_to_new)
	gestures.retargeted.connect(_retarget)
	gestures.row_moved.connect(_move_row)
	gestures.add_requested.connect(func(path: String) -> void: add_near(node_at(path)))


# A click or a shortcut may start any other edit, so the new node's step must end before it.
func _input(event: InputEvent) -> void:
	if not name_field.has_focus() or not event.is_pressed():
		return
	if (
		event is InputEventMouseButton
		and not name_field.get_global_rect().has_point(event.position)
	):
		_view.grab_focus()
	elif event is InputEventKey and event.is_command_or_control_pressed():
		if event.keycode not in [KEY_CTRL, KEY_META, KEY_A, KEY_C, KEY_V, KEY_X, KEY_BACKSPACE]:
			edits.close()


func has_brain() -> bool:
	return is_instance_valid(brain) and brain.is_inside_tree()


# Null when it has gone since the graph was drawn.
func node_at(path: String) -> Node:
	if not has_brain():
		return null
	return WitsChart.base_of(brain).get_node_or_null(path) if path else brain


func path_of(node: Node) -> String:
	var base := WitsChart.base_of(brain)
	return "" if node == base else String(base.get_path_to(node))


# The selected nodes of the brain in tree order, without those that are inside another.
func get_selected() -> Array[Node]:
	var all := EditorInterface.get_selection().get_selected_nodes()
	var chosen := all.filter(
		func(node: Node) -> bool: return has_brain() and path_of_part(node) != ""
	)
	var nodes: Array[Node] = []
	for node: Node in chosen:
		if not chosen.any(func(other: Node) -> bool: return other.is_ancestor_of(node)):
			nodes.append(node)
	nodes.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	return nodes


# Empty for a node that the graph does not show.
func path_of_part(node: Node) -> String:
	return path_of(node) if node and WitsChart.brain_of(node) == brain else ""


func select(nodes: Array, adds := false) -> void:
	var selection := EditorInterface.get_selection()
	if not adds:
		selection.clear()
	for node: Node in nodes:
		if node in selection.get_selected_nodes():
			selection.remove_node(node)
		elif node and edits.may_change([node]):
			selection.add_node(node)


# Shows the node's script, or else the scene that it comes from. Without either, it is renamed.
func open(node: Node) -> void:
	if node.get_script():
		script_requested.emit(node.get_script(), -1)
	elif node.scene_file_path and node.owner:
		EditorInterface.open_scene_from_path.call_deferred(node.scene_file_path)
	else:
		rename(node)


# Adds inside `node` if that takes children, and else after it. `point` is in the graph.
func add_near(node: Node, point := Vector2.INF) -> void:
	if node is WitsTransition:
		node = node.get_parent()
	if WitsChart.takes_children(node):
		_ask_to_add(node, -1, point, null)
	elif node != brain:
		var parent := node.get_parent()
		_ask_to_add(parent, node.get_index() + 1 if parent is WitsTask else -1, point, null)


func add_near_selected() -> void:
	var selected := get_selected()
	add_near(selected[-1] if selected else brain)


func link(from: String, to: String) -> void:
	var transition := edits.add_transition(node_at(from), node_at(to))
	if transition:
		select([transition])


func wrap_selected() -> void:
	var nodes := _selected_states()
	if not edits.may_move(nodes):
		return
	if nodes.any(func(node: Node) -> bool: return node.get_parent() != nodes[0].get_parent()):
		edits.refused.emit("To wrap several, select children of one parent.")
		return
	var entries := WitsCatalog.list(nodes[0] is WitsTask, true)
	_ask("Wrap %s in..." % nodes[0].name, entries, _wrap.bind(nodes))


func ask_to_turn(state: Node) -> void:
	if edits.may_move([state]):
		_ask("Turn %s into..." % state.name, WitsCatalog.list(true, true), _turn.bind(state))


func duplicate_selected() -> void:
	var copies := edits.copy(get_selected())
	if copies:
		select(copies)


func delete_selected() -> void:
	var nodes := get_selected()
	var is_deleted := func(path: String) -> bool:
		var part := node_at(path)
		return nodes.any(func(it: Node) -> bool: return it == part or it.is_ancestor_of(part))
	var arrows: Array[Node] = []
	for edge: Dictionary in WitsChart.of(brain, false, false).edges:
		if edge.to and is_deleted.call(edge.to) and not is_deleted.call(edge.id):
			arrows.append(node_at(edge.id))
	edits.remove(nodes, arrows)


# Moves a task or a transition one place up (-1) or down (1) among its kind.
func shift(node: Node, way: int) -> void:
	var siblings := node.get_parent().get_children().filter(
		func(it: Node) -> bool:
			return path_of_part(it) != "" and (it is WitsTransition) == (node is WitsTransition)
	)
	var index := siblings.find(node) + way
	if index >= 0 and index < siblings.size():
		edits.move([node], node.get_parent(), siblings[index].get_index() + int(way > 0))


func move_out(node: Node) -> void:
	var parent := node.get_parent()
	edits.move([node], parent.get_parent(), parent.get_index() + 1)
	select([node])


func rename(node: Node) -> void:
	var box: WitsBox = _view.layout.boxes.get(path_of(node))
	if box == null or not edits.may_move([node]):
		return
	_view.reveal_rect(box.title_rect())
	var rect := _view.get_graph_transform() * box.title_rect()
	_renamed = node.get_instance_id()
	name_field.text = node.name
	name_field.size = Vector2(maxf(rect.size.x, 150.0 * EditorInterface.get_editor_scale()), 0.0)
	name_field.position = rect.get_center() - name_field.size / 2.0
	name_field.show()
	name_field.grab_focus()
	name_field.select_all()


func ask_to_save(node: Node) -> void:
	if not edits.may_move([node]):
		return
	if _file_dialog == null:
		_file_dialog = EditorFileDialog.new()
		_file_dialog.add_filter("*.tscn", "Scene")
		_file_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		_file_dialog.file_selected.connect(_save)
		add_child(_file_dialog)
	_saved = node.get_instance_id()
	var folder := (
		node.owner.scene_file_path.get_base_dir() if node.owner.scene_file_path else "res://"
	)
	_file_dialog.title = "Save %s as a Scene" % node.name
	_file_dialog.current_path = folder.path_join(String(node.name).to_snake_case() + ".tscn")
	_file_dialog.popup_file_dialog()


func arrange() -> void:
	_view.rebuild(true)
	var layout := _view.layout
	edits.save_layout("Arrange Brain", WitsPlaces.notes_of(brain, layout, layout.get_places()))
	_view.fit()


func _selected_states() -> Array[Node]:
	return get_selected().filter(func(node: Node) -> bool: return not node is WitsTransition)


func _ask(question: String, entries: Array, on_picked: Callable) -> void:
	var at := _view.get_local_mouse_position().clamp(Vector2.ZERO, _view.size)
	picker.ask(question, entries, _view.get_screen_transform() * at, on_picked)


func _ask_to_add(parent: Node, index: int, point: Vector2, source: Node) -> void:
	if edits.may_change([parent, source] if source else [parent]):
		var entries := WitsCatalog.list(parent is WitsTask, false)
		var place: Variant = _place_in(path_of(parent), point)
		_ask("Add to %s..." % parent.name, entries, _add.bind(parent, index, place, source))


func _add(entry: Dictionary, parent: Node, index: int, place: Variant, source: Node) -> void:
	var node := WitsCatalog.make(entry)
	var scene := EditorInterface.get_edited_scene_root().scene_file_path
	if node == null:
		edits.refused.emit("%s does not load. The Output panel says why." % entry.path)
	elif (
		scene
		and WitsStep.branch_of(node).any(func(it: Node) -> bool: return it.scene_file_path == scene)
	):
		node.free()
		edits.refused.emit("%s holds this scene, so it cannot go into it." % entry.path)
	else:
		_view.set_folded(path_of(parent), false)
		_introduce(edits.add(parent, node, index, place, source))


func _wrap(entry: Dictionary, nodes: Array[Node]) -> void:
	var wrapper := WitsCatalog.make(entry)
	wrapper.set_meta(WitsChart.PLACE, _view.layout.get_places().get(path_of(nodes[0])))
	_introduce(edits.wrap_in(nodes, wrapper))


func _turn(entry: Dictionary, state: Node) -> void:
	var parent := WitsCatalog.make(entry)
	parent.set_meta(WitsChart.PLACE, _view.layout.get_places().get(path_of(state)))
	select([edits.turn_into(state, parent)])


# Selects a new node, and offers to name it.
func _introduce(node: Node) -> void:
	if node:
		select([node])
		rename(node)
	if not name_field.has_focus():
		edits.close()


# Null when the machine should choose.
func _place_in(path: String, point: Vector2) -> Variant:
	var machine: WitsBox = _view.layout.boxes.get(path) if path else _view.layout.root
	if machine == null or not machine.state.is_machine or not point.is_finite():
		return null
	if machine.children.is_empty() or (path and machine.card.has_point(point)):
		return null
	return (point - _view.layout.origin_of(machine)).snappedf(WitsBox.GRID)


func _link_to_new(from: String, machine: String, point: Vector2) -> void:
	if brain is CustomStateMachine:
		var corner := point - Vector2(0.0, WitsBox.TITLE_HEIGHT / 2.0)
		_ask_to_add(node_at(machine), -1, corner, node_at(from))


func _retarget(id: String, to: String) -> void:
	edits.retarget(node_at(id), node_at(to))


func _move_row(id: String, beside: String, is_after: bool) -> void:
	var other := node_at(beside)
	edits.move([node_at(id)], other.get_parent(), other.get_index() + int(is_after))


func _move_boxes(paths: Array, way: Vector2) -> void:
	if edits.may_change(paths.map(node_at)):
		var places := WitsPlaces.after_move(_view.layout, paths, way)
		edits.save_layout("Move Box", WitsPlaces.notes_of(brain, _view.layout, places))


func _drop(paths: Array, parent: String, before: String, corner: Vector2) -> void:
	if not WitsChart.takes_children(node_at(parent)):
		var fix := "Right-click it and choose Turn Into Tree."
		edits.refused.emit("%s takes no children. %s" % [parent.get_file(), fix])
		return
	var nodes: Array[Node] = []
	nodes.assign(paths.map(node_at))
	var index := node_at(before).get_index() if before else -1
	edits.move(nodes, node_at(parent), index, _place_in(parent, corner))
	select(nodes.filter(WitsStep.is_editable))


func _on_name_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		_renamed = 0
		name_field.accept_event()
		_view.grab_focus()


func _end_rename() -> void:
	var node := instance_from_id(_renamed) as Node
	_renamed = 0
	name_field.hide.call_deferred()
	if node and node.is_inside_tree():
		edits.rename(node, name_field.text)
	edits.close()


func _save(path: String) -> void:
	var node := instance_from_id(_saved) as Node
	var instance := edits.save_as_scene(node, path) if node and node.is_inside_tree() else null
	if instance:
		select([instance])
	_view.grab_focus()
