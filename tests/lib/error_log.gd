@tool
extends Logger
## Collects every error and warning that the engine prints.

var _messages: Array[String] = []
var _mutex := Mutex.new()


## Returns the messages logged so far, and forgets them.
func take_all() -> Array[String]:
	_mutex.lock()
	var taken := _messages
	_messages = []
	_mutex.unlock()
	return taken


func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
	# Jolt says this when a busy machine starves its worker, and then carries on.
	if code.begins_with("Jolt Physics job system exceeded"):
		return
	# The release template says this for each child of a container, in any project.
	if (
		"disconnect a nonexistent connection" in rationale + code
		and "callable: ''." in rationale + code
	):
		return
	var kind := "warning" if type == ERROR_TYPE_WARNING else "error"
	_mutex.lock()
	_messages.append("%s: %s" % [kind, rationale if rationale else code])
	_mutex.unlock()
