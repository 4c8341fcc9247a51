extends SceneTree
## Runs the `test_*` methods of every `cases/**/test_*.gd`.
##
## User arguments: `--files=PATTERN` picks files by name, and `--filter=TEXT` picks the tests whose
## `folder/file.gd::method` holds TEXT, or one of its parts between commas. `--without=TEXT` leaves
## such tests out, and `--after=TITLE` goes on after a test that crashed.

const Runner := preload("lib/runner.gd")


func _initialize():
	var runner := Runner.new(self, "res://cases")
	await process_frame
	quit(0 if await runner.run() else 1)
