@tool
extends VBoxContainer
# The Brain panel. It shows the brain that the selection belongs to, and keeps up with its edits.

const WitsChart := preload("chart.gd")
const WitsChartView := preload("chart_view.gd")
const WitsCommands := preload("commands.gd")
const WitsFollower := preload("../rename/follower.gd")
const WitsMentions := preload("../rename/mentions.gd")
const WitsMenus := preload("menus.gd")
const WitsNotice := preload("notice.gd")
const WitsPlaces := preload("places.gd")
const WitsRenameDialog := preload("../rename/dialog.gd")
const WitsStateScripts := preload("../state_scripts.gd")
const WitsStep := preload("../step.gd")

# Scripts, names and properties change without any one signal, so the panel looks again this often.
const REFRESH_SECONDS := 0.4
const LEAST_HEIGHT := 300.0

var view := WitsChartView.new()
var commands: WitsCommands
var menus: WitsMenus
var notice := WitsNotice.new()
var rename_dialog := WitsRenameDialog.new()

var _plugin: EditorPlugin
var _follower: WitsFollower
# The chart without its warnings, which are found again only when something has changed.
var _outline := {}
var _live: Control
var _modes := TabBar.new()


func _init(plugin: EditorPlugin, scripts: WitsStateScripts) -> void:
	_plugin = plugin
	name = "Brain"
	custom_minimum_size.y = LEAST_HEIGHT * EditorInterface.get_editor_scale()
	_modes.add_tab("Edit")
	_modes.add_tab("Live")
	_modes.tab_changed.connect(_show_mode.unbind(1))
	_modes.hide()
	add_child(_modes)
	_build_view(scripts)
	_follower = WitsFollower.new(plugin)
	_follower.renamed.connect(_on_state_renamed, CONNECT_DEFERRED)
	_follower.joining.connect(_keep_layout)
	var timer := Timer.new()
	timer.wait_time = REFRESH_SECONDS
	timer.autostart = true
	timer.timeout.connect(refresh)
	add_child(timer)
	view.visibility_changed.connect(_refresh_all, CONNECT_DEFERRED)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)
	plugin.scene_changed.connect(_follow_selection.unbind(1))
	plugin.resource_saved.connect(_refresh_all.unbind(1), CONNECT_DEFERRED)
	plugin.get_undo_redo().version_changed.connect(_refresh_all, CONNECT_DEFERRED)
	plugin.get_undo_redo().history_changed.connect(_refresh_all, CONNECT_DEFERRED)


func refresh() -> void:
	if commands.has_brain():
		commands.brain = WitsChart.brain_of(commands.brain)
	if not commands.has_brain():
		close.call_deferred()
	elif view.is_visible_in_tree():
		var outline := WitsChart.of(commands.brain, true, false)
		if outline != _outline:
			_outline = outline
			view.show_chart(WitsChart.of(commands.brain, true))
		var paths := EditorInterface.get_selection().get_selected_nodes().map(commands.path_of_part)
		view.select(paths.filter(func(path: String) -> bool: return not path.is_empty()))
		menus.update_tools()


# Takes the panel away, unless it has something to show.
func close() -> void:
	if commands.has_brain() or get_parent() == null:
		return
	_outline = {}
	view.show_chart({})
	notice.hide()
	_show_mode()
	if _live == null:
		# Otherwise the next panel would open in its place.
		if is_visible_in_tree():
			_plugin.hide_bottom_panel()
		_plugin.remove_control_from_bottom_panel(self)


# Puts `control` in place of the edited brain, with tabs to switch between the two. Null ends that.
# The control stays the caller's to free.
func set_live(control: Control) -> void:
	if _live and _live != control:
		remove_child(_live)
	_live = control
	if control and control.get_parent() == null:
		control.size_flags_vertical = Control.SIZE_EXPAND_FILL
		add_child(control)
	if control and get_parent() == null:
		_plugin.add_control_to_bottom_panel(self, name)
	_modes.current_tab = int(control != null)
	_show_mode()
	refresh()


func show_live() -> void:
	_modes.current_tab = 1
	_open()


func show_edited() -> void:
	_modes.current_tab = 0


# Shows the brain, and asks for the new name of one of its events or values.
func ask_to_rename(brain: Node, kind := "", title := "") -> void:
	_show_brain(brain)
	_open()
	rename_dialog.ask(brain, kind, title)


func _build_view(scripts: WitsStateScripts) -> void:
	view.is_editable = true
	view.empty_text = "Add a state or a behavior tree: press Add, or right-click here."
	add_child(view)
	commands = WitsCommands.new(view, _plugin.get_undo_redo())
	commands.script_requested.connect(_show_script)
	commands.edits.refused.connect(notice.say)
	commands.edits.finishing.connect(_finish_step)
	add_child(commands)
	menus = WitsMenus.new(view, commands, scripts)
	menus.rename_requested.connect(
		func(kind: String, title: String) -> void: ask_to_rename(commands.brain, kind, title)
	)
	add_child(menus)
	view.state_clicked.connect(_on_state_clicked)
	view.edge_clicked.connect(_on_edge_clicked)
	view.background_clicked.connect(_on_state_clicked.bind(""))
	view.state_activated.connect(_on_state_activated)
	view.edge_activated.connect(_on_edge_activated)
	notice.mention_clicked.connect(_show_mention)
	view.add_child(notice)
	rename_dialog.chosen.connect(_rename_word)
	add_child(rename_dialog)


func _open() -> void:
	if get_parent() == null:
		_plugin.add_control_to_bottom_panel(self, name)
	_plugin.make_bottom_panel_item_visible(self)


func _show_mode() -> void:
	_modes.visible = _live != null and commands.has_brain()
	view.visible = _live == null or (_modes.visible and _modes.current_tab == 0)
	if _live:
		_live.visible = not view.visible


func _show_brain(brain: Node) -> void:
	if not commands.has_brain() or brain != commands.brain:
		commands.brain = brain
		notice.hide()
		_show_mode()
		_open()


func _follow_selection() -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var brain := WitsChart.brain_of(selected[0]) if selected else null
	if brain:
		_show_brain(brain)
		if selected[0] == brain:
			_open()
	refresh()


func _refresh_all() -> void:
	_outline = {}
	refresh()


# What names a moved state follows it, and the boxes keep their places from now on.
func _finish_step(step: WitsStep) -> void:
	notice.hide()
	_follower.follow(step)
	_keep_layout(step)


# An edited brain would otherwise be laid out differently the next time that it is opened.
func _keep_layout(step: WitsStep) -> void:
	refresh()
	if commands.has_brain() and view.is_visible_in_tree() and view.layout.is_edited:
		for note: Array in WitsPlaces.missing_notes(commands.brain, view.layout):
			step.assign_meta(note[0], note[1], note[2])


func _on_state_clicked(path: String) -> void:
	commands.select([commands.node_at(path)], view.is_adding_click)


func _on_edge_clicked(edge: Dictionary) -> void:
	if edge.kind == "script":
		commands.select([])
	else:
		_on_state_clicked(edge.id)


func _on_state_activated(path: String) -> void:
	if path and commands.node_at(path):
		commands.open(commands.node_at(path))


func _on_edge_activated(edge: Dictionary) -> void:
	if edge.kind == "script" and ResourceLoader.exists(edge.script):
		_show_script(load(edge.script), edge.line)


func _show_mention(mention: Dictionary) -> void:
	if "id" in mention:
		commands.select([instance_from_id(mention.id)])
	elif ResourceLoader.exists(mention.path):
		WitsStateScripts.open(load(mention.path), mention.line)


# The script editor takes the focus, and would then take the keys that are meant for the graph.
func _show_script(script: Script, line: int) -> void:
	WitsStateScripts.open(script, line)
	view.grab_focus()
	await get_tree().process_frame
	if view.is_visible_in_tree():
		view.grab_focus()


func _rename_word(kind: String, old: String, new: String) -> void:
	if commands.has_brain():
		_list_mentions(kind, [old], commands.edits.rename_word(commands.brain, kind, old, new))


func _on_state_renamed(brain: Node, old_names: PackedStringArray, left: Array[Node]) -> void:
	_show_brain(brain)
	_list_mentions("state", old_names, left)


func _list_mentions(kind: String, old_names: PackedStringArray, left: Array[Node]) -> void:
	var mentions: Array[Dictionary] = []
	for title: String in old_names:
		mentions += WitsMentions.find(kind, title)
	for node: Node in left:
		mentions.append(WitsMentions.of_node(node))
	if mentions:
		var named := '"%s"' % '" or "'.join(old_names) if old_names else "the old path"
		notice.say("These still say %s. Change those that mean this %s:" % [named, kind], mentions)
		_open()
