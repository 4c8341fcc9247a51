extends Node2D
## The game of the debugger tests. It runs each expression that the test sends it.


func _ready():
	Engine.max_fps = 60
	EngineDebugger.register_message_capture("puppet", _obey)


func _exit_tree():
	EngineDebugger.unregister_message_capture("puppet")


func is_export() -> bool:
	return OS.has_feature("template_debug")


func stop_at_breakpoint():
	get_node("A/Brain").change_state("Die")
	breakpoint


func store_awkward_values():
	var brain := get_node("A/Brain")
	var freed := Node.new()
	brain.db.gone = freed
	freed.free()
	var circle := []
	circle.append(circle)
	brain.db.circle = circle
	brain.db.huge = range(1_000_000)
	brain.db.player = get_node("Player")


func _obey(_message: String, data: Array) -> bool:
	var expression := Expression.new()
	expression.parse(data[0])
	expression.execute.call_deferred([], self)
	# The deferred call does not keep it alive.
	set_meta("order_%d" % get_meta_list().size(), expression)
	return true
