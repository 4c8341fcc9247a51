@tool
extends RefCounted
# Orders and places boxes that stand in columns, so that the lines between neighbouring columns
# cross little and run level.

const COLUMN_GAP := 26.0
const BOX_GAP := 16.0
const LINE_GAP := 9.0
const PIN_GAP := 11.0
# Roughly how many pairs of lines may be compared while looking for a better order.
const EFFORT := 60000.0


class WitsCell:
	var column := 0
	var rect := Rect2()
	# The height, from the top, over which lines may attach.
	var band := 0.0
	# Whether this is a stretch of one line, or its label, and no state.
	var is_on_line := false
	var wish := 0.0


class WitsJoint:
	var cells: Array[WitsCell] = []
	# Where the line meets each cell, from its top.
	var pins: Array[float] = [0.0, 0.0]
	var is_fixed: Array[bool] = [false, false]

	func y(end: int) -> float:
		return cells[end].rect.position.y + pins[end]


var size := Vector2.ZERO
var _columns: Array[Array] = []
# The joints from each column to the next.
var _gaps: Array[Array] = []
# By cell: its joints on the left, and on the right.
var _sides := {}
var _spans: Array[Vector2] = []


func add(column: int, cell_size: Vector2, band: float, is_on_line: bool) -> WitsCell:
	var cell := WitsCell.new()
	cell.column = column
	cell.rect.size = cell_size
	cell.band = band
	cell.is_on_line = is_on_line
	while _columns.size() <= column:
		_columns.append([])
		_gaps.append([])
	_columns[column].append(cell)
	_sides[cell] = [[], []]
	return cell


# Joins cells of neighbouring columns. A pin that is NAN is left to the layout.
func join(a: WitsCell, b: WitsCell, pin_a := NAN, pin_b := NAN) -> WitsJoint:
	if a.column > b.column:
		return join(b, a, pin_b, pin_a)
	var joint := WitsJoint.new()
	joint.cells = [a, b]
	joint.is_fixed = [not is_nan(pin_a), not is_nan(pin_b)]
	joint.pins = [
		a.band / 2.0 if is_nan(pin_a) else pin_a, b.band / 2.0 if is_nan(pin_b) else pin_b
	]
	_sides[a][1].append(joint)
	_sides[b][0].append(joint)
	_gaps[a.column].append(joint)
	return joint


func arrange() -> void:
	_order()
	for cell: WitsCell in _sides:
		_spread_pins(cell, 0)
		_spread_pins(cell, 1)
	for sweep: int in 24:
		for index: int in _columns.size():
			_level(_columns[index if sweep % 2 == 0 else -1 - index])
	_measure()


# From left to right: one cell, the edges of both columns, the other cell.
func get_points(joint: WitsJoint) -> PackedVector2Array:
	var left := joint.cells[0]
	var right := joint.cells[1]
	return [
		Vector2(left.rect.end.x, joint.y(0)),
		Vector2(_spans[left.column].y, joint.y(0)),
		Vector2(_spans[right.column].x, joint.y(1)),
		Vector2(right.rect.position.x, joint.y(1)),
	]


func _order() -> void:
	var pairs := 1.0 + _sides.size() * 10.0
	for gap: Array in _gaps:
		pairs += gap.size() * gap.size()
	# Seeded, so that one machine always looks the same.
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var best := _columns.duplicate(true)
	var fewest := INF
	for sweep: int in clampi(int(EFFORT / pairs), 3, 48):
		for column: Array in _columns:
			if sweep > 0 and sweep % 4 == 0:
				for cell: WitsCell in column:
					cell.wish = random.randf()
				column.sort_custom(_by_wish)
			_stack(column)
		for index: int in _columns.size():
			_sort(_columns[index if sweep % 2 == 0 else -1 - index], sweep % 2)
		var crossings := _count_crossings()
		if crossings < fewest:
			fewest = crossings
			best = _columns.duplicate(true)
		if fewest == 0:
			break
	_columns.assign(best)
	for column: Array in _columns:
		_stack(column)


func _sort(column: Array, side: int) -> void:
	for cell: WitsCell in column:
		var joints: Array = _sides[cell][side]
		var middle := cell.rect.get_center().y
		# Its present place breaks a tie.
		cell.wish = middle * 0.001 if joints else middle
		for joint: WitsJoint in joints:
			cell.wish += joint.y(side) / joints.size()
	column.sort_custom(_by_wish)
	_stack(column)


func _stack(column: Array) -> void:
	var y := 0.0
	for index: int in column.size():
		y += _gap_above(column, index)
		column[index].rect.position.y = y
		y += column[index].rect.size.y
	for cell: WitsCell in column:
		cell.rect.position.y -= y / 2.0


func _count_crossings() -> int:
	var count := 0
	for gap: Array in _gaps:
		var ends := PackedVector2Array()
		for joint: WitsJoint in gap:
			var these := Vector2(joint.y(0), joint.y(1))
			for those: Vector2 in ends:
				count += int((these.x - those.x) * (these.y - those.y) < 0.0)
			ends.append(these)
	return count


func _spread_pins(cell: WitsCell, side: int) -> void:
	var own := 1 - side
	var loose: Array = _sides[cell][side].filter(
		func(j: WitsJoint) -> bool: return not j.is_fixed[own]
	)
	loose.sort_custom(func(a: WitsJoint, b: WitsJoint) -> bool: return a.y(side) < b.y(side))
	var step := minf(PIN_GAP, cell.band / maxi(loose.size(), 1))
	for index: int in loose.size():
		loose[index].pins[own] = cell.band / 2.0 + (index - (loose.size() - 1) / 2.0) * step


# Moves each cell toward the height of its neighbours. Cells that would overlap move as one run.
func _level(column: Array) -> void:
	# Each run holds its weighted wishes, its weight and its number of cells.
	var runs: Array[Vector3] = []
	var offsets: Array[float] = []
	var offset := 0.0
	for index: int in column.size():
		var cell: WitsCell = column[index]
		offset += _gap_above(column, index)
		offsets.append(offset)
		var pull := _pull_on(cell)
		var run := Vector3(pull.x - offset * pull.y, pull.y, 1.0)
		while runs and runs[-1].x / runs[-1].y > run.x / run.y:
			run += runs.pop_back()
		runs.append(run)
		offset += cell.rect.size.y
	var next := 0
	for run: Vector3 in runs:
		for member: int in int(run.z):
			column[next].rect.position.y = run.x / run.y + offsets[next]
			next += 1


# The weighted sum of the tops that the cell's lines ask for, and the sum of the weights.
func _pull_on(cell: WitsCell) -> Vector2:
	var pull := Vector2(-cell.rect.size.y / 2.0, 1.0) * 0.02
	for side: int in 2:
		for joint: WitsJoint in _sides[cell][side]:
			var weight := 6.0 if cell.is_on_line and joint.cells[side].is_on_line else 1.0
			pull += Vector2(joint.y(side) - joint.pins[1 - side], 1.0) * weight
	return pull


func _measure() -> void:
	var top := INF if _sides else 0.0
	for cell: WitsCell in _sides:
		top = minf(top, cell.rect.position.y)
	for index: int in _columns.size():
		var width := 0.0
		for cell: WitsCell in _columns[index]:
			width = maxf(width, cell.rect.size.x)
		for cell: WitsCell in _columns[index]:
			var x := size.x + (width - cell.rect.size.x) / 2.0
			cell.rect.position = Vector2(x, cell.rect.position.y - top).round()
			size.y = maxf(size.y, cell.rect.end.y)
		_spans.append(Vector2(size.x, size.x + width))
		size.x += width
		if index + 1 < _columns.size() and (_gaps[index] or width > 0.0):
			size.x += COLUMN_GAP


static func _gap_above(column: Array, index: int) -> float:
	if index == 0:
		return 0.0
	return LINE_GAP if column[index].is_on_line and column[index - 1].is_on_line else BOX_GAP


static func _by_wish(a: WitsCell, b: WitsCell) -> bool:
	return a.wish < b.wish
