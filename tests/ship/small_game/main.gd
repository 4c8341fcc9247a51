extends Node
## Loads the level on another thread, and quits when its enemy has reached the player.

const LEVEL := "res://level.tscn"


func _ready():
	ResourceLoader.load_threaded_request(LEVEL, "", true)
	var scene: PackedScene = ResourceLoader.load_threaded_get(LEVEL)
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var level: Node = thread.wait_to_finish()
	add_child(level)
	get_tree().create_timer(30.0).timeout.connect(get_tree().quit)
	await level.get_node("Enemy/Mover").arrived
	if level.get_node("Enemy").position.distance_to(level.get_node("Player").position) < 1.5:
		print("The enemy caught the player")
	get_tree().quit()
