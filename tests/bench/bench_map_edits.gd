extends "res://lib/hitch_benchmark.gd"
## The worst frame after one cell has changed. The near gate changes the way from nearly every cell.


func run():
	await _measure("nav grid", 512, 15)
	await _measure("pathfinder", 512, 15)
	await _measure("nav grid", 1600, 55)


## [param frames] must outlast the repair of the whole field.
func _measure(kind: String, side: int, frames: int):
	await build(kind, side)
	await time_frames(90)
	var rounds := {"no edit": [], "a tower": [], "the gate shuts": [], "the gate opens": []}
	var quiet := []
	for turn in ROUNDS:
		var calm := await frames_after(func(): pass, frames)
		quiet.append_array(calm)
		rounds["no edit"].append(calm)
		var tower := free_cell(side)
		rounds["a tower"].append(await frames_after(set_wall.bind(tower, true), frames))
		var before := field.get_cost(Vector2i.ONE * (side - 1))
		for shut in [true, false]:
			var times := await frames_after(set_wall.bind(NEAR_GATE, shut), frames)
			rounds["the gate shuts" if shut else "the gate opens"].append(times)
			var start := Time.get_ticks_usec()
			var cost := field.get_cost(Vector2i.ONE * (side - 1))
			if (cost > before) != shut or Time.get_ticks_usec() - start > FRAME_USEC:
				push_error("The field was not repaired within %d frames." % frames)
	for edit in rounds:
		report_hitch("%s, %d x %d %s" % [edit, side, side, kind], quiet, rounds[edit])
	level.free()
