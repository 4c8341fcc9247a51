@tool
extends RefCounted
# Places the children of a task: down a column in their order, and on into further columns when
# that gets too tall. So one number, the height, gives a tree any shape from a list to a row.

const WitsBox := preload("box.gd")

const INDENT := 30.0
const GAP := 6.0
# Room for the line that joins several columns.
const BUS := 22.0
const COLUMN_GAP := 36.0
const LEAST_HEIGHT := 130.0


static func room_for_children(box: WitsBox, height: float) -> float:
	return maxf(height - box.card.size.y - BUS, LEAST_HEIGHT)


# The children must have their sizes. If they fit side by side in `spread_width`, they lie so.
static func arrange(box: WitsBox, height: float, spread_width: float) -> void:
	var width := 0.0
	for child: WitsBox in box.children:
		width += child.rect.size.x + COLUMN_GAP
	var room := 0.0 if width <= spread_width else room_for_children(box, height)
	var columns := _split(box.children, room)
	var corner := Vector2(INDENT, 0.0)
	box.rect.size = box.card.size
	for column: Array in columns:
		corner.y = box.card.size.y + (BUS if columns.size() > 1 else GAP)
		_align(column)
		var right := 0.0
		for child: WitsBox in column:
			child.offset = corner
			box.rect.size = box.rect.size.max(corner + child.rect.size)
			right = maxf(right, corner.x + child.rect.size.x)
			corner.y += child.rect.size.y + GAP
		corner.x = right + COLUMN_GAP


# The line from a task to its child.
static func branch(box: WitsBox, child: WitsBox) -> PackedVector2Array:
	var start := Vector2(box.card.position.x + INDENT / 2.0, box.card.end.y)
	var end := child.card.position + Vector2(0.0, child.title_height() / 2.0)
	var trunk := end.x - INDENT / 2.0
	if is_equal_approx(trunk, start.x):
		return [start, Vector2(trunk, end.y), end]
	var bus := start.y + BUS / 2.0
	return [start, Vector2(start.x, bus), Vector2(trunk, bus), Vector2(trunk, end.y), end]


static func _split(children: Array, room: float) -> Array:
	var columns := []
	var used := INF
	for child: WitsBox in children:
		if used + child.rect.size.y > room:
			columns.append([])
			used = 0.0
		columns[-1].append(child)
		used += child.rect.size.y + GAP
	return columns


# Cards in one column read better with one width.
static func _align(column: Array) -> void:
	var width := 0.0
	for child: WitsBox in column:
		width = maxf(width, child.card.size.x)
	for child: WitsBox in column:
		child.card.size.x = width
		child.rect.size.x = maxf(child.rect.size.x, width)
