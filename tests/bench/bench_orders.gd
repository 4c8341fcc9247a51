extends "res://lib/hitch_benchmark.gd"
## The worst frame after many orders at once, a moved goal, a fleeing field, and many queries.

const SIDE := 512
const ORDERS := 1000
const FRAMES := 40

var _goals := PackedVector2Array()
var _brains: Array[CustomStateMachine] = []
var _target: Node2D


func run():
	for is_weighted in [false, true]:
		await build("pathfinder", SIDE)
		_prepare(is_weighted)
		var actions := {
			"nothing": func(): pass,
			"1,000 orders to move": _move,
			"1,000 orders to follow": _follow,
			"the goal moves": func(): field.set_goal(free_cell(SIDE)),
			"the field flees": func(): field.flee = true,
		}
		for action in actions:
			await _measure(action + (", weighted" if is_weighted else ""), actions[action])
		if is_weighted:
			await _count_wait()
		level.free()
	await build("nav grid", SIDE)
	_add_brains()
	await _measure("1,000 brains change to a query", _ask)
	await _measure("the same, after the frame of those calls", _ask, 1)
	level.free()


func _measure(case: String, action: Callable, first_frame := 0):
	var quiet := []
	var rounds := []
	for turn in ROUNDS:
		field.flee = false
		for mover in movers:
			mover.follow_flow_field(field)
		for brain in _brains:
			brain.change_state("Idle")
		await time_frames(30)
		quiet.append_array(await frames_after(func(): pass, 10))
		rounds.append((await frames_after(action, FRAMES)).slice(first_frame))
	report_hitch(case, quiet, rounds)


func _count_wait():
	_move()
	var ticks := 1
	await get_tree().process_frame
	while movers.any(func(mover): return mover.get_status() == mover.STATUS_WAITING):
		await get_tree().process_frame
		ticks += 1
	print(
		"  The last of %d orders on weighted ground has its route after %d ticks" % [ORDERS, ticks]
	)


func _prepare(is_weighted: bool):
	for i in SIDE * SIDE >> 7 if is_weighted else 0:
		var patch := Rect2i(randi() % SIDE, randi() % SIDE, 8, 8)
		ground.fill_weight_scale_region(patch, randf_range(1.0, 4.0))
	_goals.clear()
	for i in ORDERS:
		_goals.append(ground.get_point_position(free_cell(SIDE)))
	_target = Node2D.new()
	_target.position = _goals[0]
	level.add_child(_target)
	for mover in movers:
		mover.pathfinder = ground


func _add_brains():
	for i in ORDERS:
		var brain := CustomStateMachine.new()
		brain.set_value("threat", movers[i].get_parent().position + Vector2(100, 0))
		var query := WitsQuery.new()
		query.prefer = "distance(threat, it) - walk(it) / 2"
		query.radius = 8.5 * CELL
		query.spacing = CELL
		for state in [[Node.new(), "Idle"], [query, "Ask"]]:
			state[0].name = state[1]
			brain.add_child(state[0])
		movers[i].add_sibling(brain)
		_brains.append(brain)


func _move():
	for i in ORDERS:
		movers[i].move_to(_goals[i])


func _follow():
	for i in ORDERS:
		movers[i].follow(_target)


func _ask():
	for brain in _brains:
		brain.change_state("Ask")
