extends SceneTree
## Runs every `bench/**/bench_*.gd` whose path holds the user argument `--filter=TEXT`.

const Files := preload("lib/files.gd")


func _initialize():
	# A headless engine cannot draw, and would sleep between frames.
	OS.low_processor_usage_mode_sleep_usec = 0
	await process_frame
	var filter := Files.argument("filter")
	var rows := [PackedStringArray(["Case", "Baseline", "Wits", "Ratio", "Target"])]
	for path in Files.find("res://bench", "bench_*.gd"):
		if filter and not path.contains(filter):
			continue
		print("Measuring ", path.get_file())
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			continue
		var benchmark = script.new()
		root.add_child(benchmark)
		await benchmark.run()
		rows.append_array(benchmark.rows)
		benchmark.queue_free()
		await process_frame
	_print_table(rows)
	quit()


func _print_table(rows: Array):
	var widths := [0, 0, 0, 0, 0]
	for row in rows:
		for column in widths.size():
			widths[column] = maxi(widths[column], row[column].length())
	print()
	for row in rows:
		var line: String = row[0].rpad(widths[0])
		for column in range(1, widths.size()):
			line += "  " + row[column].lpad(widths[column])
		print(line)
