@tool
extends RefCounted
# Leads each arrow from its row to its target, in level and upright stretches around the cards.
#
# The search runs on lanes beside the boxes. It has one layer for level stretches and one for
# upright ones, so the distance between the layers is the price of a bend. Arrows to one target
# like to share a lane, and all others avoid it.

const WitsBox := preload("box.gd")
const WitsLayout := preload("layout.gd")

const LEVEL := 0
const UPRIGHT := 1
const STUB := 20.0
const CLEARANCE := 10.0
const BEND := 30.0
const SHARED_WEIGHT := 0.7
const TAKEN_WEIGHT := 9.0
const CROSSING_WEIGHT := 2.5
const PORT_WEIGHT := 4.0
const FRAME_WEIGHT := 8.0
# Beyond this many crossings of lanes, arrows run directly, which keeps the editor responsive.
const MOST_CROSSINGS := 60000

var _layout: WitsLayout
var _search := AStar3D.new()
var _solids: Array[Rect2] = []
var _frames: Array[Rect2] = []
var _xs := PackedFloat32Array()
var _ys := PackedFloat32Array()


# The corners of each arrow, by edge id.
func route(layout: WitsLayout) -> Dictionary:
	_layout = layout
	var by_target := {}
	var busy := {}
	for row: Dictionary in layout.rows.values():
		if row.to:
			by_target.get_or_add(row.to, []).append(row)
			for path: String in [row.from, row.to]:
				while "/" in path:
					path = path.get_base_dir()
					busy[path] = true
	if by_target.is_empty():
		return {}
	_collect(layout.root, busy)
	_lay_lanes()
	if _xs.size() * _ys.size() <= MOST_CROSSINGS:
		_join_lanes()
		_reserve_ports()
	var routes := {}
	for path: String in layout.boxes:
		var used := {}
		for row: Dictionary in by_target.get(path, []):
			routes[row.edge.id] = _route_row(row, used)
		for id: int in used:
			_take(id)
	return routes


# The way from a row to a box that avoids nothing.
static func direct(row: Rect2, target: Rect2) -> PackedVector2Array:
	var way := 1.0 if target.get_center().x >= row.get_center().x else -1.0
	var start := row.get_center() + Vector2(way * row.size.x / 2.0, 0.0)
	var end := Vector2(target.get_center().x - way * target.size.x / 2.0, _door_height(target))
	var middle := (start.x + end.x) / 2.0
	if (end.x - start.x) * way < 2.0 * STUB:
		end.x += way * target.size.x
		middle = way * (maxf(start.x * way, end.x * way) + STUB)
	return [start, Vector2(middle, start.y), Vector2(middle, end.y), end]


static func _door_height(rect: Rect2) -> float:
	return rect.position.y + minf(WitsBox.TITLE_HEIGHT, rect.size.y) / 2.0


# A box with no arrow's end inside it is one obstacle.
func _collect(parent: WitsBox, busy: Dictionary) -> void:
	for box: WitsBox in parent.children:
		_solids.append(box.card if box.path in busy or not box.is_framed() else box.rect)
		if box.is_framed() and box.path in busy:
			_frames.append(box.rect)
		if box.path in busy or not box.is_framed():
			_collect(box, busy)


func _lay_lanes() -> void:
	var lanes := [{}, {}]
	for rect: Rect2 in _solids + _frames:
		for axis: int in 2:
			for away: float in [0.0, STUB, STUB + 10.0]:
				lanes[axis][rect.position[axis] - away] = true
				lanes[axis][rect.end[axis] + away] = true
		lanes[0][snappedf(rect.get_center().x, WitsBox.GRID)] = true
		lanes[1][_door_height(rect)] = true
	for row: Dictionary in _layout.rows.values():
		lanes[0][_right_port(row)] = true
		lanes[1][_port_height(row)] = true
	_xs = lanes[0].keys()
	_ys = lanes[1].keys()
	_xs.sort()
	_ys.sort()


func _join_lanes() -> void:
	var columns := _xs.size()
	var blocked := PackedByteArray()
	blocked.resize(columns * _ys.size())
	for solid: Rect2 in _solids:
		for cell: int in _cells_in(solid.grow(CLEARANCE)):
			blocked[cell] = 1
	_search.reserve_space(2 * blocked.size() + 2)
	var cell := -1
	for y: float in _ys:
		for x: float in _xs:
			cell += 1
			if blocked[cell]:
				continue
			var id := 2 * cell
			_search.add_point(id + LEVEL, Vector3(x, y, 0.0))
			_search.add_point(id + UPRIGHT, Vector3(x, y, BEND))
			_search.connect_points(id + LEVEL, id + UPRIGHT)
			if cell % columns and not blocked[cell - 1]:
				_search.connect_points(id + LEVEL, id - 2 + LEVEL)
			if cell >= columns and not blocked[cell - columns]:
				_search.connect_points(id + UPRIGHT, id - 2 * columns + UPRIGHT)
	for frame: Rect2 in _frames:
		for side: Rect2 in _sides_of(frame):
			for on_side: int in _cells_in(side):
				_weigh(2 * on_side + LEVEL, FRAME_WEIGHT)
				_weigh(2 * on_side + UPRIGHT, FRAME_WEIGHT)


# No arrow should pass or end where another is yet to start.
func _reserve_ports() -> void:
	for row: Dictionary in _layout.rows.values():
		for port: int in _ports_of(row):
			_weigh(port, PORT_WEIGHT)


func _route_row(row: Dictionary, used: Dictionary) -> PackedVector2Array:
	var box: WitsBox = _layout.boxes[row.to]
	var is_outside: bool = row.from != row.to and not row.from.begins_with(row.to + "/")
	var target := box.rect if box.is_framed() and is_outside else box.card
	var start := 2 * _xs.size() * _ys.size()
	var end := start + 1
	var height := _port_height(row)
	_search.add_point(start, Vector3(row.rect.get_center().x, height, 0.0))
	_search.add_point(end, Vector3(target.get_center().x, target.get_center().y, BEND / 2.0))
	for port: int in _ports_of(row):
		if _search.has_point(port):
			_search.connect_points(start, port, false)
	var ports := PackedInt64Array()
	for own: Dictionary in box.rows:
		ports += _ports_of(own)
	for door: int in _doors_of(target, target != box.card):
		if _search.has_point(door) and door not in ports:
			_search.connect_points(door, end, false)
	var ids := _search.get_id_path(start, end).slice(1, -1)
	_search.remove_point(start)
	_search.remove_point(end)
	if ids.is_empty():
		return direct(row.rect, target)
	var points := PackedVector2Array()
	for id: int in ids:
		var point := _search.get_point_position(id)
		points.append(Vector2(point.x, point.y))
		used[id] = true
		if _search.get_point_weight_scale(id) < TAKEN_WEIGHT:
			_search.set_point_weight_scale(id, SHARED_WEIGHT)
	points.insert(0, points[0].clamp(row.rect.position, row.rect.end))
	points.append(points[-1].clamp(target.position, target.end))
	return _corners_of(points)


# Keeps later arrows off a point, and off the lanes that are too near to be told from its own.
func _take(id: int) -> void:
	var point := _search.get_point_position(id)
	var layer := id % 2
	var reach := (Vector2.DOWN if layer == LEVEL else Vector2.RIGHT) * (WitsBox.GRID - 1.0)
	for cell: int in _cells_in(Rect2(Vector2(point.x, point.y) - reach, 2.0 * reach)):
		_weigh(2 * cell + layer, TAKEN_WEIGHT)
	_weigh(id ^ 1, CROSSING_WEIGHT)


# Where an arrow may end: anywhere on a frame, and on a card only where no arrow starts.
func _doors_of(rect: Rect2, is_frame: bool) -> PackedInt64Array:
	var doors := PackedInt64Array()
	var middle := snappedf(rect.get_center().x, WitsBox.GRID)
	for y: float in [rect.position.y - STUB, rect.end.y + STUB]:
		var reach := rect.size.x / 2.0 - STUB if is_frame else 0.0
		for cell: int in _cells_in(Rect2(middle - reach, y, 2.0 * reach, 0.0)):
			doors.append(2 * cell + UPRIGHT)
	doors.append(_id_at(Vector2(rect.position.x - STUB, _door_height(rect)), LEVEL))
	var down := rect.size.y - WitsBox.TITLE_HEIGHT if is_frame else 0.0
	for cell: int in _cells_in(Rect2(rect.end.x + STUB, _door_height(rect), 0.0, down)):
		doors.append(2 * cell + LEVEL)
	return doors


func _cells_in(rect: Rect2) -> PackedInt64Array:
	var cells := PackedInt64Array()
	var columns := range(_xs.bsearch(rect.position.x), _xs.bsearch(rect.end.x, false))
	for y: int in range(_ys.bsearch(rect.position.y), _ys.bsearch(rect.end.y, false)):
		for x: int in columns:
			cells.append(y * _xs.size() + x)
	return cells


func _id_at(point: Vector2, layer: int) -> int:
	return 2 * (_ys.bsearch(point.y) * _xs.size() + _xs.bsearch(point.x)) + layer


func _weigh(id: int, weight: float) -> void:
	if _search.has_point(id):
		_search.set_point_weight_scale(id, maxf(weight, _search.get_point_weight_scale(id)))


func _ports_of(row: Dictionary) -> PackedInt64Array:
	var height := _port_height(row)
	var left: float = row.rect.position.x - STUB
	return [_id_at(Vector2(left, height), LEVEL), _id_at(Vector2(_right_port(row), height), LEVEL)]


# An arrow crosses the empty top of its own frame, where that frame is an obstacle.
func _right_port(row: Dictionary) -> float:
	var box: WitsBox = _layout.boxes[row.from]
	return (box.rect if box.is_framed() and box.rect in _solids else row.rect).end.x + STUB


static func _port_height(row: Dictionary) -> float:
	return row.rect.position.y + WitsBox.ROW_HEIGHT / 2.0


static func _sides_of(rect: Rect2) -> Array[Rect2]:
	var level := Vector2(rect.size.x, 0.0)
	var upright := Vector2(0.0, rect.size.y)
	return [
		Rect2(rect.position, level),
		Rect2(rect.position, upright),
		Rect2(rect.position + upright, level),
		Rect2(rect.position + level, upright),
	]


static func _corners_of(points: PackedVector2Array) -> PackedVector2Array:
	var corners := points.slice(0, 1)
	for point: Vector2 in points:
		if point == corners[-1]:
			continue
		if corners.size() > 1 and (point.x == corners[-2].x or point.y == corners[-2].y):
			corners[-1] = point
		else:
			corners.append(point)
	return corners
