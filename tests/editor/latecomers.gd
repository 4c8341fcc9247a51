extends Node2D
## The game of the suspension tests. It adds an enemy when told to, and reports through a file.

const REPORT := "res://editor/latecomers.txt"

var _enemy: Node2D


func _ready():
	Engine.max_fps = 60
	EngineDebugger.register_message_capture("latecomers", _obey)
	_report("ready")


func _exit_tree():
	EngineDebugger.unregister_message_capture("latecomers")


func _obey(message: String, _data: Array) -> bool:
	(_add_enemy if message == "add" else _look).call_deferred()
	return true


func _add_enemy():
	var player := Node2D.new()
	player.add_to_group("player")
	add_child(player)
	_enemy = preload("machines.gd").enemy()
	_enemy.get_node("Brain").initial_values = {"health": 0}
	var eyes := WitsRangeSensor2D.new()
	eyes.name = "Eyes"
	_enemy.add_child(eyes)
	var mover := WitsMover2D.new()
	_enemy.add_child(mover)
	add_child(_enemy)
	mover.move_to(Vector2(50, 0))


func _look():
	var facts := {
		"running": can_process(),
		"thought": _enemy.get_node("Brain").is_in_state("Die"),
		"sensed": not _enemy.get_node("Eyes").get_targets().is_empty(),
		"moved": _enemy.position.x > 0,
	}
	_report("seen: " + " ".join(facts.keys().filter(func(fact): return facts[fact])))


func _report(text: String):
	FileAccess.open(REPORT, FileAccess.WRITE).store_string(text)
