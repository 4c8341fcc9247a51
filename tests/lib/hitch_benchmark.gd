extends "benchmark.gd"
## The worst frame after one action among 2,000 movers on a flow field, against a quiet frame.
##
## The goal is in a yard with two gates. Frames are paced at 60 a second, as in a game, since a
## worker searches and floods meanwhile.

const MOVERS := 2000
const CELL := 16.0
const ROUNDS := 3
const FRAME_USEC := 16667
const GOAL := Vector2i(40, 40)
const YARD := Rect2i(30, 30, 21, 21)
const NEAR_GATE := Vector2i(50, 40)
const FAR_GATE := Vector2i(30, 40)

var level: Node2D
var ground: Object
var field: WitsFlowField
var movers: Array[WitsMover2D] = []


## [param rounds] holds the frames after each time that the action was done.
func report_hitch(case: String, quiet: Array, rounds: Array):
	var worst: float = median(rounds.map(func(times): return times.max()))
	report("Worst frame, " + case, median(quiet), worst, "ms", 0.5)
	report("Worst recurring frame, " + case, median(quiet), _worst_recurring(rounds), "ms", 0.5)


## An action's work falls on the same frames in every round, while the machine's own hitches do not.
func _worst_recurring(rounds: Array) -> float:
	var worst := 0.0
	for frame in rounds[0].size():
		worst = maxf(worst, median(rounds.map(func(times): return times[frame])))
	return worst


## The milliseconds of each frame. The first includes the action.
func frames_after(action: Callable, count: int) -> Array:
	var times := []
	for frame in count + 1:
		var start := Time.get_ticks_usec()
		if frame == 1:
			action.call()
		await get_tree().process_frame
		var spent := Time.get_ticks_usec() - start
		times.append(spent / 1000.0)
		OS.delay_usec(maxi(FRAME_USEC - spent, 0))
	return times.slice(1)


func build(kind: String, side: int):
	seed(1)
	movers.clear()
	level = Node2D.new()
	add_child(level)
	if kind == "nav grid":
		ground = WitsNavGrid2D.new()
		ground.bounds = Rect2(0, 0, side * CELL, side * CELL)
		level.add_child(ground)
		await ground.baked
	else:
		ground = WitsGridPathfinder.new()
		ground.region = Rect2i(0, 0, side, side)
		ground.cell_size = Vector2.ONE * CELL
		ground.offset = Vector2.ONE * CELL / 2
		ground.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
		ground.update()
	_add_walls(side)
	field = WitsFlowField.new()
	field.grid = ground
	field.agent_radius = 6.0
	field.set_goal(GOAL)
	for index in MOVERS:
		var body := Node2D.new()
		var mover := WitsMover2D.new()
		body.position = (Vector2(free_cell(side)) + Vector2.ONE / 2) * CELL
		mover.radius = 6.0
		mover.speed = 60.0
		body.add_child(mover)
		level.add_child(body)
		mover.follow_flow_field(field)
		movers.append(mover)


func _add_walls(side: int):
	for y in range(YARD.position.y, YARD.end.y):
		for x in range(YARD.position.x, YARD.end.x):
			var cell := Vector2i(x, y)
			if not YARD.grow(-1).has_point(cell) and cell not in [NEAR_GATE, FAR_GATE]:
				set_wall(cell, true)
	for index in side * side >> 9:
		var start := Vector2i(randi_range(60, side - 12), randi_range(60, side - 12))
		for step in 8:
			set_wall(start + (Vector2i.RIGHT if index % 2 else Vector2i.DOWN) * step, true)


func free_cell(side: int) -> Vector2i:
	var cell := Vector2i(randi_range(100, side - 3), randi_range(100, side - 3))
	if ground is WitsNavGrid2D:
		return free_cell(side) if ground.has_cell_override(cell) else cell
	return free_cell(side) if ground.is_point_solid(cell) else cell


func set_wall(cell: Vector2i, solid: bool):
	if ground is WitsGridPathfinder:
		ground.set_point_solid(cell, solid)
	elif solid:
		ground.set_cell_override(cell, WitsNavGrid2D.CELL_WALL)
	else:
		ground.clear_cell_override(cell)
