extends SceneTree
## Runs every `bench/**/bench_*.gd`.
##
## User arguments: `--filter=TEXT` picks those whose path holds TEXT, or one of its parts between
## commas. `--runs=N` runs each N times, and shows each case from the run with its median ratio.

const Files := preload("lib/files.gd")
const RATIO := 3


func _initialize():
	# A headless engine cannot draw, and would sleep between frames.
	OS.low_processor_usage_mode_sleep_usec = 0
	await process_frame
	var filters := Array(Files.argument("filter").split(",", false))
	var rows := [PackedStringArray(["Case", "Baseline", "Wits", "Ratio", "Target", "All runs"])]
	for path in Files.find("res://bench", "bench_*.gd"):
		if filters and not filters.any(func(text): return text in path):
			continue
		print("Measuring ", path.get_file())
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			continue
		var runs := []
		for i in maxi(int(Files.argument("runs")), 1):
			runs.append(await _run(script))
		for case in runs[0].size():
			rows.append(_median_row(runs.map(func(run): return run[case])))
	_print_table(rows)
	quit()


func _run(script: GDScript) -> Array:
	var benchmark = script.new()
	root.add_child(benchmark)
	await benchmark.run()
	var rows: Array = benchmark.rows
	benchmark.queue_free()
	await process_frame
	return rows


func _median_row(rows: Array) -> PackedStringArray:
	rows.sort_custom(func(a, b): return float(a[RATIO]) < float(b[RATIO]))
	var spread := "%s to %s" % [rows[0][RATIO], rows[-1][RATIO]] if rows.size() > 1 else ""
	return rows[rows.size() >> 1] + PackedStringArray([spread])


func _print_table(rows: Array):
	var widths := [0, 0, 0, 0, 0, 0]
	for row in rows:
		for column in widths.size():
			widths[column] = maxi(widths[column], row[column].length())
	print()
	for row in rows:
		var line: String = row[0].rpad(widths[0])
		for column in range(1, widths.size()):
			line += "  " + row[column].lpad(widths[column])
		print(line)
