extends "res://lib/benchmark.gd"
## The worst frame after one edit under 1,000 movers on a flow field, against a quiet frame.
##
## The goal is in a yard with two gates. Shutting the near one changes the way from nearly every
## cell. Frames are paced at 60 a second, as in a game, since a worker repairs the field meanwhile.

const MOVERS := 1000
const CELL := 16.0
const ROUNDS := 5
const FRAME_USEC := 16667
const GOAL := Vector2i(40, 40)
const YARD := Rect2i(30, 30, 21, 21)
const NEAR_GATE := Vector2i(50, 40)
const FAR_GATE := Vector2i(30, 40)

var _level: Node2D
var _ground: Object
var _field: WitsFlowField


func run():
	await _measure("nav grid", 512, 15)
	await _measure("pathfinder", 512, 15)
	await _measure("nav grid", 1600, 55)


## [param frames] must outlast the repair of the whole field.
func _measure(kind: String, side: int, frames: int):
	seed(1)
	await _build(kind, side)
	await time_frames(60)
	var rounds := {"no edit": [], "a tower": [], "the gate shuts": [], "the gate opens": []}
	var quiet := []
	for turn in ROUNDS:
		var calm := await _frames_after(func(): pass, frames)
		quiet.append_array(calm)
		rounds["no edit"].append(calm)
		var tower := _free_cell(side)
		rounds["a tower"].append(await _frames_after(_set_wall.bind(tower, true), frames))
		var before := _field.get_cost(Vector2i.ONE * (side - 1))
		for shut in [true, false]:
			var times := await _frames_after(_set_wall.bind(NEAR_GATE, shut), frames)
			rounds["the gate shuts" if shut else "the gate opens"].append(times)
			var start := Time.get_ticks_usec()
			var cost := _field.get_cost(Vector2i.ONE * (side - 1))
			if (cost > before) != shut or Time.get_ticks_usec() - start > FRAME_USEC:
				push_error("The field was not repaired within %d frames." % frames)
	for edit in rounds:
		var case := "%s, %d x %d %s" % [edit, side, side, kind]
		var worst: float = median(rounds[edit].map(func(times): return times.max()))
		report("Worst frame, " + case, median(quiet), worst, "ms", 0.5)
		report(
			"Worst recurring frame, " + case,
			median(quiet),
			_worst_recurring(rounds[edit]),
			"ms",
			0.5
		)
	_level.free()


## An edit's work falls on the same frames in every round, while the machine's own hitches do not.
func _worst_recurring(rounds: Array) -> float:
	var worst := 0.0
	for frame in rounds[0].size():
		worst = maxf(worst, median(rounds.map(func(times): return times[frame])))
	return worst


## The milliseconds of each frame. The first includes the edit.
func _frames_after(edit: Callable, count: int) -> Array:
	var times := []
	for frame in count + 1:
		var start := Time.get_ticks_usec()
		if frame == 1:
			edit.call()
		await get_tree().process_frame
		var spent := Time.get_ticks_usec() - start
		times.append(spent / 1000.0)
		OS.delay_usec(maxi(FRAME_USEC - spent, 0))
	return times.slice(1)


func _build(kind: String, side: int):
	_level = Node2D.new()
	add_child(_level)
	if kind == "nav grid":
		_ground = WitsNavGrid2D.new()
		_ground.bounds = Rect2(0, 0, side * CELL, side * CELL)
		_level.add_child(_ground)
		await _ground.baked
	else:
		_ground = WitsGridPathfinder.new()
		_ground.region = Rect2i(0, 0, side, side)
		_ground.cell_size = Vector2.ONE * CELL
		_ground.offset = Vector2.ONE * CELL / 2
		_ground.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
		_ground.update()
	_add_walls(side)
	_field = WitsFlowField.new()
	_field.grid = _ground
	_field.agent_radius = 6.0
	_field.set_goal(GOAL)
	for index in MOVERS:
		var body := Node2D.new()
		var mover := WitsMover2D.new()
		body.position = (Vector2(_free_cell(side)) + Vector2.ONE / 2) * CELL
		mover.radius = 6.0
		mover.speed = 60.0
		body.add_child(mover)
		_level.add_child(body)
		mover.follow_flow_field(_field)


func _add_walls(side: int):
	for y in range(YARD.position.y, YARD.end.y):
		for x in range(YARD.position.x, YARD.end.x):
			var cell := Vector2i(x, y)
			if not YARD.grow(-1).has_point(cell) and cell not in [NEAR_GATE, FAR_GATE]:
				_set_wall(cell, true)
	for index in side * side >> 9:
		var start := Vector2i(randi_range(60, side - 12), randi_range(60, side - 12))
		for step in 8:
			_set_wall(start + (Vector2i.RIGHT if index % 2 else Vector2i.DOWN) * step, true)


func _free_cell(side: int) -> Vector2i:
	var cell := Vector2i(randi_range(100, side - 3), randi_range(100, side - 3))
	if _ground is WitsNavGrid2D:
		return _free_cell(side) if _ground.has_cell_override(cell) else cell
	return _free_cell(side) if _ground.is_point_solid(cell) else cell


func _set_wall(cell: Vector2i, solid: bool):
	if _ground is WitsGridPathfinder:
		_ground.set_point_solid(cell, solid)
	elif solid:
		_ground.set_cell_override(cell, WitsNavGrid2D.CELL_WALL)
	else:
		_ground.clear_cell_override(cell)
