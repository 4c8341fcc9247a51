@tool
extends VSplitContainer
# The debugger's Wits tab. probe.gd is the game's end, and lists the messages.

const WitsChart := preload("../graph/chart.gd")
const WitsChartView := preload("../graph/chart_view.gd")
const WitsStateScripts := preload("../state_scripts.gd")
const WitsTable := preload("table.gd")

const LIST_SECONDS := 1.0
const MOST_LISTED := 500
const MOST_CHANGES := 100

var view := WitsChartView.new()
var agents := ItemList.new()
var filter := LineEdit.new()
var values := WitsTable.new(["Value", ""], [4, 4])
var senses := WitsTable.new(["Senses", ""], [2, 7])
var changes := WitsTable.new(["Time", "Change", "Cause"], [2, 6, 7])
var status := Label.new()

var _session: EditorDebuggerSession
var _is_connected := false
var _ids := PackedInt64Array()
var _paths := PackedStringArray()
var _watched := 0
# Outlasts the agent and the run, so that its successor is watched.
var _wanted_path := ""
var _chart := {}
# By agent: the edges that change_state was seen to take, by id.
var _seen := {}
var _change_rows := []
var _last_edge := ""
var _active := []


func _init(session: EditorDebuggerSession) -> void:
	name = "Wits"
	_session = session
	session.started.connect(_on_started)
	session.stopped.connect(_on_stopped)
	session.breaked.connect(_on_breaked)
	visibility_changed.connect(_ask_for_agents)
	_build()
	status.text = "Run the game, then choose an agent."


func receive(message: String, data: Array) -> bool:
	match message:
		"hello":
			_is_connected = true
			status.text = "Choose an agent."
			_ask_for_agents()
		"agents":
			_ids = data[0]
			_paths = data[1]
			if _watched == 0 and _wanted_path in _paths:
				watch(_ids[_paths.find(_wanted_path)])
			_list_agents()
		"chart":
			if data[0] == _watched:
				_chart = data[1]
				_draw_chart()
		"report":
			if data[0] == _watched:
				_show_report(data[1])
		"gone":
			if data[0] == _watched:
				_watched = 0
				_active = []
				view.light([], [_last_edge])
				status.text = "%s was freed." % _wanted_path
		_:
			return false
	return true


# Watches the machine with this instance id, or none for 0.
func watch(id: int) -> void:
	_watched = id
	_wanted_path = _paths[_ids.find(id)] if id else ""
	_chart = {}
	_change_rows = []
	_last_edge = ""
	_active = []
	for table: WitsTable in [values, senses, changes]:
		table.show_rows([])
	view.show_chart({})
	view.fit()
	status.text = "Choose an agent."
	_send("watch", [id])


func _build() -> void:
	var editor_scale := EditorInterface.get_editor_scale()
	view.custom_minimum_size.y = 170.0 * editor_scale
	view.size_flags_stretch_ratio = 1.6
	view.state_clicked.connect(_open_state)
	view.get_menu_hbox().add_child(status)
	add_child(view)
	filter.placeholder_text = "Filter Agents"
	filter.clear_button_enabled = true
	filter.text_changed.connect(func(_text: String) -> void: _list_agents())
	agents.size_flags_vertical = Control.SIZE_EXPAND_FILL
	agents.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	agents.allow_reselect = true
	agents.item_selected.connect(_on_agent_chosen)
	var chooser := VBoxContainer.new()
	chooser.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	chooser.size_flags_stretch_ratio = 5.0
	chooser.add_child(filter)
	chooser.add_child(agents)
	var row := HBoxContainer.new()
	row.custom_minimum_size.y = 130.0 * editor_scale
	row.size_flags_vertical = Control.SIZE_EXPAND_FILL
	for part: Control in [chooser, values, senses, changes]:
		row.add_child(part)
	add_child(row)
	var timer := Timer.new()
	timer.wait_time = LIST_SECONDS
	timer.autostart = true
	timer.timeout.connect(_ask_for_agents)
	add_child(timer)


func _send(message: String, data: Array) -> void:
	if _is_connected and _session.is_active():
		_session.send_message("wits:" + message, data)


func _ask_for_agents() -> void:
	if is_visible_in_tree():
		_send("list", [])


func _on_started() -> void:
	var wanted := _wanted_path
	_is_connected = false
	_ids.clear()
	_paths.clear()
	_seen.clear()
	watch(0)
	_wanted_path = wanted
	_list_agents()
	status.text = "The game has no Wits node yet."


# What was last seen stays, for a look at how it ended.
func _on_stopped() -> void:
	_is_connected = false
	status.text = "The game has ended."


func _on_breaked(_can_debug: bool) -> void:
	if _watched:
		_send("poll", [])


func _on_agent_chosen(index: int) -> void:
	if not _is_connected:
		return
	var id: int = agents.get_item_metadata(index)
	watch(0 if id == _watched else id)
	_list_agents.call_deferred()


func _list_agents() -> void:
	agents.clear()
	for index: int in _ids.size():
		var path := _paths[index]
		if filter.text and not path.containsn(filter.text):
			continue
		if agents.item_count == MOST_LISTED:
			agents.set_item_disabled(agents.add_item("Filter to find the rest", null, false), true)
			break
		var item := agents.add_item("/".join(path.split("/").slice(-2)))
		agents.set_item_tooltip(item, path)
		agents.set_item_metadata(item, _ids[index])
		if _ids[index] == _watched:
			agents.select(item)


func _draw_chart() -> void:
	var seen: Dictionary = _seen.get(_watched, {})
	if _chart:
		view.show_chart({"states": _chart.states, "edges": _chart.edges + seen.values()})
		view.light(_active, [_last_edge])


func _show_report(report: Dictionary) -> void:
	_active = []
	for path: String in report.active:
		while path:
			_active.append(path)
			path = path.get_base_dir()
	for change: Dictionary in report.changes:
		_note_change(change)
	if report.changes:
		_change_rows = _change_rows.slice(0, MOST_CHANGES)
		changes.show_rows(_change_rows)
		_draw_chart()
	view.light(_active, [_last_edge])
	values.show_rows(report.values)
	senses.show_rows(report.senses)
	var doing := "in this state for %.1f s" % report.seconds if _active else "not running"
	status.text = "%s: %s" % [_wanted_path, doing]


func _note_change(change: Dictionary) -> void:
	var route := ("%s → %s" % [change.from, change.to]).strip_edges()
	var kind: String = "if" if change.cause == "condition" else change.cause
	var cause := ("%s %s" % [kind, change.detail]).strip_edges()
	_change_rows.push_front(["%.1f s" % change.time, route, cause])
	_last_edge = change.transition
	if change.cause == "change_state" and change.from and change.to:
		var edge := WitsChart.call_edge(change.from, change.to, "A script called change_state.")
		_seen.get_or_add(_watched, {})[edge.id] = edge
		_last_edge = edge.id


func _open_state(path: String) -> void:
	for state: Dictionary in _chart.get("states", []):
		if state.path == path and ResourceLoader.exists(state.script):
			WitsStateScripts.open(load(state.script))
