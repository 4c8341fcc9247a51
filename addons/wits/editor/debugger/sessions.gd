@tool
extends EditorDebuggerPlugin
# Gives each running game a live view in the Brain panel, and hands it the game's messages.

const WitsDock := preload("../graph/dock.gd")
const WitsLive := preload("live.gd")
const WitsWords := preload("words.gd")

var _dock: WitsDock
# It has tabs only while several games run.
var _pages := TabContainer.new()
var _views := {}
var _was_panel_open := false


func _init(dock: WitsDock) -> void:
	_dock = dock
	_pages.add_theme_stylebox_override("panel", StyleBoxEmpty.new())


func _setup_session(session_id: int) -> void:
	var live := WitsLive.new(get_session(session_id))
	live.name = "Game %d" % (session_id + 1)
	live.game.connected.connect(_on_connected.bind(live))
	live.game.ended.connect(_on_ended.bind(live))
	# The editor turns to its own debugger at each pause, so this must come after that.
	live.game.paused.connect(_show.bind(live), CONNECT_DEFERRED)
	live.close_requested.connect(_remove.bind(live))
	_views[session_id] = live


func _has_capture(capture: String) -> bool:
	return capture == "wits"


func _capture(message: String, data: Array, session_id: int) -> bool:
	return _views[session_id].game.receive(message.trim_prefix("wits:"), data)


# Godot opens Output when a game starts. Whoever was looking at the brain gets it back.
func prepare_to_play() -> void:
	_was_panel_open = _dock.is_visible_in_tree()


func release() -> void:
	_dock.set_live(null)
	for live: WitsLive in _views.values():
		live.free()
	_views.clear()
	_pages.free()


func _on_connected(live: WitsLive) -> void:
	for other: WitsLive in _pages.get_children():
		if not other.game.is_running:
			_pages.remove_child(other)
	if live.get_parent() == null:
		_pages.add_child(live)
	_pages.tabs_visible = _pages.get_child_count() > 1
	if _dock.commands.has_brain():
		live.game.edited_origin = WitsWords.origin_of(_dock.commands.brain)
	_dock.set_live(_pages)
	if _was_panel_open:
		_dock.show_live()
	_was_panel_open = false


# What was seen last stays, for a look at how it ended.
func _on_ended(live: WitsLive) -> void:
	if live.game.chart.is_empty():
		_remove(live)
	if not _views.values().any(func(other: WitsLive) -> bool: return other.game.is_running):
		_dock.show_edited()


func _remove(live: WitsLive) -> void:
	if live.get_parent():
		_pages.remove_child(live)
	_pages.tabs_visible = _pages.get_child_count() > 1
	if _pages.get_child_count() == 0:
		_dock.set_live(null)


func _show(live: WitsLive) -> void:
	if live.get_parent():
		_pages.current_tab = live.get_index()
		_dock.show_live()
