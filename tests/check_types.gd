extends SceneTree
## Compiles every script of the project that it is run in. A mistake prints an error.

const Files := preload("lib/files.gd")


func _initialize() -> void:
	var scripts := Files.find("res://", "*.gd")
	for path: String in scripts:
		load(path)
	print("Type-checked %d scripts" % scripts.size())
	quit()
