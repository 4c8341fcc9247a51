@tool
extends RefCounted
# Lays out nested boxes from left to right, and routes labelled arrows between them.
#
# Each group is laid out by itself. Its boxes stand in even columns, labels in the odd ones between,
# and an arrow that leaves the group goes through a door in its first or last column.

const WitsColumns := preload("columns.gd")

const PADDING := 10.0
const LOOSE_PER_COLUMN := 3


class WitsBox:
	var parent := -1
	var children: Array[int] = []
	var is_entry := false
	# Where the title goes. A group's contents are below it.
	var title := Rect2()
	var rect := Rect2()
	var column := 0
	var grid: WitsColumns
	var cell: WitsColumns.WitsCell
	# Where the grid starts.
	var origin := Vector2.ZERO
	# The arrows that this is the smallest group around.
	var arrows: Array[WitsArrow] = []
	var doors: Array[WitsDoor] = []
	# How many arrows end on its left and on its right.
	var ends: Array[int] = [0, 0]


class WitsArrow:
	var from := 0
	var to := 0
	var label := Rect2()
	# For one that leads nowhere.
	var ends_at_label := false
	# From source to target. It bends only where the height changes.
	var points := PackedVector2Array()
	var label_cell: WitsColumns.WitsCell
	# From source to target: the group, the joint, and whether it is walked rightwards.
	var steps: Array[Array] = []


class WitsDoor:
	var arrow: WitsArrow
	var is_exit := false
	var side := 0
	var cell: WitsColumns.WitsCell
	var steps: Array[Array] = []
	var inner: WitsDoor


# The first is the whole drawing, and has no title.
var boxes: Array[WitsBox] = [WitsBox.new()]
var arrows: Array[WitsArrow] = []


func add_box(parent: int, title_size: Vector2, is_entry := false) -> int:
	var box := WitsBox.new()
	box.parent = parent
	box.title.size = title_size
	box.is_entry = is_entry
	boxes[parent].children.append(boxes.size())
	boxes.append(box)
	return boxes.size() - 1


func add_arrow(from: int, to: int, label_size: Vector2) -> WitsArrow:
	var arrow := WitsArrow.new()
	arrow.from = from
	arrow.to = to
	arrow.label.size = label_size
	arrows.append(arrow)
	var group := boxes[from].parent
	while _child_toward(group, to) < 0:
		group = boxes[group].parent
	boxes[group].arrows.append(arrow)
	return arrow


func arrange() -> void:
	_arrange_group(0)
	for box: WitsBox in boxes:
		if box.parent >= 0:
			box.rect.position = boxes[box.parent].origin + box.cell.rect.position
			box.title.position = box.rect.position
			box.origin += box.rect.position
		for arrow: WitsArrow in box.arrows:
			arrow.label.position = box.origin + arrow.label_cell.rect.position
	for arrow: WitsArrow in arrows:
		for step: Array in arrow.steps:
			var group := boxes[step[0]]
			var points := Transform2D(0.0, group.origin) * group.grid.get_points(step[1])
			if not step[2]:
				points.reverse()
			arrow.points.append_array(points)


func _arrange_group(index: int) -> void:
	var group := boxes[index]
	var last_column := _choose_columns(index) + 2
	var doors := {}
	for arrow: WitsArrow in group.arrows:
		var from := boxes[_child_toward(index, arrow.from)].column
		var to := boxes[_child_toward(index, arrow.to)].column
		doors[arrow] = [
			_open(index, arrow, true, int(to >= from)), _open(index, arrow, false, int(to <= from))
		]
	for door: WitsDoor in group.doors:
		door.inner = _open(index, door.arrow, door.is_exit, door.side)

	group.grid = WitsColumns.new()
	for child: int in group.children:
		_add_cell(group, child)
	for arrow: WitsArrow in group.arrows:
		_route_arrow(index, arrow, doors[arrow][0], doors[arrow][1])
	for door: WitsDoor in group.doors:
		_route_door(index, door, last_column * door.side)
	group.grid.arrange()
	group.rect.size = group.grid.size


func _add_cell(group: WitsBox, index: int) -> void:
	var box := boxes[index]
	box.title.size.y = maxf(box.title.size.y, box.ends.max() * WitsColumns.PIN_GAP)
	box.rect.size = box.title.size
	if box.children:
		_arrange_group(index)
		box.title.size.x = maxf(box.title.size.x, box.grid.size.x + 2.0 * PADDING)
		box.origin = Vector2((box.title.size.x - box.grid.size.x) / 2.0, box.title.size.y + PADDING)
		box.rect.size = Vector2(box.title.size.x, box.origin.y + box.grid.size.y + PADDING)
	box.cell = group.grid.add(box.column, box.rect.size, box.title.size.y, false)


# Makes room for one end of an arrow on a child of the group. Returns a door if it ends deeper in.
func _open(group: int, arrow: WitsArrow, is_exit: bool, side: int) -> WitsDoor:
	var end := arrow.from if is_exit else arrow.to
	var child := _child_toward(group, end)
	if child == end:
		boxes[child].ends[side] += 1
		return null
	var door := WitsDoor.new()
	door.arrow = arrow
	door.is_exit = is_exit
	door.side = side
	boxes[child].doors.append(door)
	return door


func _route_arrow(group: int, arrow: WitsArrow, exit: WitsDoor, entrance: WitsDoor) -> void:
	var from := boxes[_child_toward(group, arrow.from)]
	var to := boxes[_child_toward(group, arrow.to)]
	var column := from.column + (1 if to.column >= from.column else -1)
	var label := boxes[group].grid.add(column, arrow.label.size, arrow.label.size.y, true)
	arrow.label_cell = label
	if exit:
		arrow.steps += exit.steps
	arrow.steps += _chain(group, from.cell, _pin(from, exit), label, NAN)
	if arrow.ends_at_label:
		return
	arrow.steps += _chain(group, label, NAN, to.cell, _pin(to, entrance))
	if entrance:
		arrow.steps += entrance.steps


func _route_door(group: int, door: WitsDoor, column: int) -> void:
	door.cell = boxes[group].grid.add(column, Vector2.ZERO, 0.0, true)
	var end := boxes[_child_toward(group, door.arrow.from if door.is_exit else door.arrow.to)]
	var deeper: Array[Array] = []
	if door.inner:
		deeper = door.inner.steps
	if door.is_exit:
		door.steps = deeper + _chain(group, end.cell, _pin(end, door.inner), door.cell, NAN)
	else:
		door.steps = _chain(group, door.cell, NAN, end.cell, _pin(end, door.inner)) + deeper


# Joins two cells through an empty one in each column between, which keeps boxes out of the way.
func _chain(
	group: int, from: WitsColumns.WitsCell, from_pin: float, to: WitsColumns.WitsCell, to_pin: float
) -> Array[Array]:
	var grid := boxes[group].grid
	var way := signi(to.column - from.column)
	var steps: Array[Array] = []
	for column: int in range(from.column + way, to.column, way):
		var next := grid.add(column, Vector2(0.0, 2.0), 2.0, true)
		steps.append([group, grid.join(from, next, from_pin), way > 0])
		from = next
		from_pin = NAN
	steps.append([group, grid.join(from, to, from_pin, to_pin), way > 0])
	return steps


# Puts each child right of every neighbour that is met before it. Returns the last column used.
func _choose_columns(index: int) -> int:
	var group := boxes[index]
	var targets := {}
	var neighbours := {}
	for child: int in group.children:
		targets[child] = []
		neighbours[child] = []
	for arrow: WitsArrow in group.arrows:
		var from := _child_toward(index, arrow.from)
		var to := _child_toward(index, arrow.to)
		if from != to:
			targets[from].append(to)
			neighbours[from].append(to)
			neighbours[to].append(from)
	var loose := 0
	var last := 2
	for child: int in _walk(group, targets):
		var column := 2
		for neighbour: int in neighbours[child]:
			column = maxi(column, boxes[neighbour].column + 2)
		if neighbours[child].is_empty():
			column += 2 * floori(float(loose) / LOOSE_PER_COLUMN)
			loose += 1
		boxes[child].column = column
		last = maxi(last, column)
	return last


# The children breadth first: from those that nothing leads to, with the entry before all.
func _walk(group: WitsBox, targets: Dictionary) -> Array[int]:
	var led_to := {}
	for child: int in targets:
		for target: int in targets[child]:
			led_to[target] = true
	var starts := group.children.filter(func(child: int) -> bool: return boxes[child].is_entry)
	starts += group.children.filter(func(child: int) -> bool: return child not in led_to)
	var order: Array[int] = []
	var seen := {}
	var next := 0
	var candidates := starts + group.children
	for index: int in candidates.size():
		var start: int = candidates[index]
		if start not in seen:
			seen[start] = true
			order.append(start)
		while index + 1 >= starts.size() and next < order.size():
			for target: int in targets[order[next]]:
				if target not in seen:
					seen[target] = true
					order.append(target)
			next += 1
	return order


# The child of `group` that is or holds `box`, or -1.
func _child_toward(group: int, box: int) -> int:
	while box >= 0 and boxes[box].parent != group:
		box = boxes[box].parent
	return box


static func _pin(box: WitsBox, door: WitsDoor) -> float:
	return box.origin.y + door.cell.rect.position.y if door else NAN
