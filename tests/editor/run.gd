@tool
extends EditorPlugin
## Runs every `editor/test_*.gd` inside the real editor: `cargo xtask test editor`.
##
## A test file starts with `@tool` and extends `editor_case.gd`.

const Runner := preload("../lib/runner.gd")


func _ready():
	var runner := Runner.new(get_tree(), "res://editor")
	# Without a window the editor is tiny, and no click would find its control.
	get_tree().root.size = Vector2i(1920, 1080)
	# A picture draws its own frame, and drawing all the others is slow without a graphics card.
	RenderingServer.render_loop_enabled = false
	var calm := 0
	while calm < 30 or not _has_loaded():
		calm = 0 if EditorInterface.get_resource_filesystem().is_scanning() else calm + 1
		await get_tree().process_frame
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await get_tree().process_frame
	runner.finish("the editor starts without complaint", [])
	await runner.run()
	get_tree().quit()


## The editor scans and imports under a progress dialog, with frames going by meanwhile.
func _has_loaded() -> bool:
	var dialogs := get_tree().root.find_children("*", "ProgressDialog", true, false)
	return dialogs.all(func(dialog): return not dialog.visible)
