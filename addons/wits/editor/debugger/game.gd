@tool
extends RefCounted
# What the editor knows of one running game. probe.gd is the game's end, and lists the messages.

signal connected
signal ended
# Only for a pause that was asked for here.
signal paused
signal agents_changed
signal agent_chosen
signal changed
signal answered(text: String, is_refusal: bool)

const WitsChart := preload("../graph/chart.gd")
const WitsHistory := preload("history.gd")

var session: EditorDebuggerSession
var is_running := false
var ids := PackedInt64Array()
var paths := PackedStringArray()
# Until the user chooses, an agent with the brain that is being edited is watched.
var edited_origin := ""
# The instance id of the watched machine, or 0. Its path stays when it is freed.
var watched := 0
var watched_path := ""
var chart := {}
var events := []
# The latest report, with the latest `query` and `change`.
var now := {}
# See history.gd.
var moments: Array[Dictionary] = []
# The paths of the states and tasks at which the game pauses. They outlast the agent and the run.
var pause_points := []
# The state or task at which the game has paused, if any.
var paused_at := ""

var _origins := PackedStringArray()
# The user's choice, or null. It outlasts the agent and the run, so that its successor is watched.
var _wanted_path: Variant = null
var _is_pausing := false


func _init(debugged: EditorDebuggerSession) -> void:
	session = debugged
	session.stopped.connect(_on_stopped)
	session.breaked.connect(_on_breaked)
	session.continued.connect(_on_continued)


func receive(message: String, data: Array) -> bool:
	if message in ["chart", "report", "gone"] and data[0] != watched:
		return true
	match message:
		"hello":
			_start()
		"agents":
			_take_agents(data)
		"chart":
			chart = data[1]
			events = data[2]
		"report":
			_take_report(data[1])
		"gone":
			watched = 0
			now = now.merged({"active": [], "transitions": {}, "plans": {}}, true)
		"pausing":
			_is_pausing = true
			paused_at = data[0]
		"answer":
			answered.emit(data[0], data[1])
		_:
			return false
	changed.emit()
	return true


func send(message: String, data := []) -> void:
	if is_running and session.is_active():
		session.send_message("wits:" + message, data)


# Listing walks the game's whole tree, so it waits until someone looks or wants a pause.
func look_for_agents(is_shown: bool) -> void:
	if is_shown or (watched == 0 and not pause_points.is_empty()):
		send("list")


# The user's choice: a machine's instance id, or 0 for none.
func choose(id: int) -> void:
	if id == 0 or id in ids:
		_watch(id)
		_wanted_path = watched_path


func is_paused() -> bool:
	return is_running and session.is_breaked()


# With `to_next`, it pauses again when the watched agent enters a state or a task.
func resume(to_next := false) -> void:
	if to_next:
		send("pause_at_next")
	if is_paused():
		session.send_message("continue", [])


func set_pause_points(new_points: Array) -> void:
	pause_points = new_points
	send("pause_at", [pause_points])
	changed.emit()


# The chart, with a dashed edge for each call of change_state that is remembered.
func get_drawn_chart() -> Dictionary:
	if chart.is_empty():
		return {}
	var known := {}
	for state: Dictionary in chart.states:
		known[state.path] = true
	var edges := {}
	for moment: Dictionary in moments:
		var edge := call_edge_of(moment.change)
		if edge and edge.from in known and edge.to in known:
			edges[edge.id] = edge
	var edge_ids := edges.keys()
	edge_ids.sort()
	var calls := edge_ids.map(func(id: String) -> Dictionary: return edges[id])
	return chart.merged({"edges": chart.edges + calls}, true)


static func call_edge_of(change: Dictionary) -> Dictionary:
	if change.cause != "change_state" or change.from.is_empty() or change.to.is_empty():
		return {}
	return WitsChart.call_edge(change.from, change.to, "A script called change_state.")


func _start() -> void:
	is_running = true
	_is_pausing = false
	paused_at = ""
	ids.clear()
	paths.clear()
	_watch(0)
	send("pause_at", [pause_points])
	connected.emit()
	look_for_agents(false)


func _watch(id: int) -> void:
	watched = id
	watched_path = paths[ids.find(id)] if id else ""
	chart = {}
	events = []
	now = {}
	moments = []
	send("watch", [id])
	agent_chosen.emit()
	changed.emit()


func _take_agents(lists: Array) -> void:
	ids = lists[0]
	paths = lists[1]
	_origins = lists[2]
	var index := paths.find(_wanted_path) if _wanted_path else -1
	if index < 0 and watched == 0 and _wanted_path != "" and not ids.is_empty():
		# A freed agent keeps its history until another takes its place.
		index = paths.find(watched_path) if watched_path else maxi(_origins.find(edited_origin), 0)
	if index >= 0 and (watched == 0 or paths[index] != watched_path):
		_watch(ids[index])
	agents_changed.emit()


func _take_report(report: Dictionary) -> void:
	# With Skip Breakpoints on, the game goes on after it has announced a pause.
	_is_pausing = false
	var is_first := now.is_empty()
	for kept: String in ["query", "change"]:
		if kept in now and kept not in report:
			report[kept] = now[kept]
	if report.changes:
		report.change = report.changes[-1]
	moments = WitsHistory.extended(moments, report, chart, is_first)
	now = report


func _on_stopped() -> void:
	if is_running:
		is_running = false
		ended.emit()
		changed.emit()


func _on_breaked(_can_debug: bool) -> void:
	send("poll")
	if _is_pausing:
		paused.emit()
	else:
		paused_at = ""
	_is_pausing = false
	changed.emit()


func _on_continued() -> void:
	changed.emit()
