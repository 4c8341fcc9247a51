extends Node
## Runs the user argument `--script=PATH` as the engine's `--script` would, which a release template
## refuses.

const Files := preload("lib/files.gd")


func _ready():
	var tree := get_tree()
	tree.set_script(load(Files.argument("script")))
	tree.unload_current_scene.call_deferred()
	tree.call_deferred("_initialize")
