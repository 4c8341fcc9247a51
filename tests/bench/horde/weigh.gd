extends SceneTree
## Prints the kilobytes that one enemy with the script `--enemy=PATH` adds, on Linux.

const Field := preload("field.gd")
const Files := preload("res://lib/files.gd")
const COUNT := 2000


func _initialize():
	var enemy: GDScript = load(Files.argument("enemy"))
	var field := Field.new(COUNT)
	root.add_child(field)
	enemy.prepare(field)
	await _play()
	var before := _kilobytes()
	field.populate(COUNT, enemy)
	await _play()
	print((_kilobytes() - before) / COUNT)
	quit()


func _play():
	for i in 30:
		OS.delay_msec(5)
		await process_frame


func _kilobytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := ""
	while not line.begins_with("RssAnon") and not status.eof_reached():
		line = status.get_line()
	return line.to_int()
