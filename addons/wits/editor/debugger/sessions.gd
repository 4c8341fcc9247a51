@tool
extends EditorDebuggerPlugin
# Gives each debugger session a Wits tab, and hands it the game's messages.

const WitsTab := preload("tab.gd")

var _tabs := {}


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	_tabs[session_id] = WitsTab.new(session)
	session.add_session_tab(_tabs[session_id])


func _has_capture(capture: String) -> bool:
	return capture == "wits"


func _capture(message: String, data: Array, session_id: int) -> bool:
	return _tabs[session_id].receive(message.trim_prefix("wits:"), data)
