@tool
extends RefCounted
# Gives every box of one brain its place, and remembers the places that it chose.
#
# A box takes the place that the chart has saved for it, or else the one that it had before. So
# an edit moves nothing. Only a brain that nobody has edited or arranged follows the panel's shape.

const WitsBox := preload("box.gd")
const WitsLook := preload("look.gd")
const WitsMachineLayout := preload("machine_layout.gd")
const WitsTreeLayout := preload("tree_layout.gd")

# Around the states of a nested machine, where its arrows run.
const PADDING := Vector2(40.0, 30.0)
const TREE_PADDING := 12.0
const LEAST_HEIGHT := 30.0
const LEAST_TREE_HEIGHT := 240.0
const HEIGHT_STEP := 1.12
# A tree that is alone in its brain takes a new shape only for this much more zoom.
const WORTH_RESHAPING := 1.2
const FARTHEST := 100000.0
const BLANK_STATE := {
	"id": 0,
	"class": "CustomStateMachine",
	"kind": "any",
	"is_machine": false,
	"takes_children": false,
	"is_entry": false,
	"resumes": false,
	"script": "",
	"scene": "",
	"lines": [],
	"warning": "",
	"place": null,
}

# The outermost machine, which has no card.
var root := WitsBox.new()
# By path, parents first. What a fold hides is left out.
var boxes := {}
# By edge id: {edge, lines, target, rect, from, to}. The last two are paths of boxes that show.
var rows := {}
# The height at which columns wrap.
var height := 0.0
# The ids of the states that are folded.
var folded := {}
# Whether its boxes or arrows have changed since they were first seen.
var is_edited := false
# Whether the chart has places of its own.
var is_saved := false
# Whether the last `arrange` was for another size of panel than the one before.
var has_new_room := false

var _room := Vector2.ONE
var _places := {}
var _shape := []
var _links := {}


func build(chart: Dictionary, look: WitsLook, is_editable: bool, is_live: bool) -> void:
	var saved: Dictionary = chart.get("root", {})
	root = WitsBox.new()
	root.state = BLANK_STATE.merged({"is_machine": true, "id": saved.get("id", 0)}, true)
	boxes = {}
	rows = {}
	_links = {}
	is_saved = false
	for state: Dictionary in chart.get("states", []):
		_add_box(state)
	var edges: Array = chart.get("edges", [])
	var has_any := edges.any(func(edge: Dictionary) -> bool: return edge.from.is_empty())
	if has_any or (is_editable and root.children.size() > 1):
		var any := WitsBox.new()
		any.state = BLANK_STATE.merged({"place": saved.get("any_place")}, true)
		boxes[""] = any
		root.children.append(any)
	for edge: Dictionary in edges:
		_add_row(edge)
	var shades := 0
	for box: WitsBox in boxes.values():
		box.measure(look, is_live)
		# While a game runs, only what runs should stand out.
		if box.state.kind in WitsLook.SHADED and box.number == 0 and not is_live:
			box.shade = shades
			shades += 1
	if saved.get("height") != null and is_finite(saved.height) and root.children.size() > 1:
		height = saved.height
	_note_shape(chart)


# Places the boxes for a panel of this size. `is_fresh` forgets all earlier places.
func arrange(room: Vector2, is_fresh := false) -> void:
	has_new_room = not room.is_equal_approx(_room)
	_room = room
	if is_fresh:
		for box: WitsBox in boxes.values():
			box.state = box.state.merged({"place": null}, true)
	if is_fresh or (has_new_room and not is_edited and not is_saved):
		_places.clear()
		height = 0.0
	if height <= 0.0 or root.children.size() == 1:
		_choose_height()
	_arrange_box(root, height, true)
	root.move_to(Vector2.ZERO)


func extent() -> Rect2:
	var rects: Array[Rect2] = []
	for box: WitsBox in root.children:
		rects.append(Rect2(box.offset, box.rect.size))
	return WitsMachineLayout.bounds(rects)


func parent_of(box: WitsBox) -> WitsBox:
	return boxes[box.path.get_base_dir()] if "/" in box.path else root


# The box of `path`, or the folded one that hides it. Null if there is neither.
func find(path: String) -> WitsBox:
	var shown := path
	while shown not in boxes and "/" in shown:
		shown = shown.get_base_dir()
	var box: WitsBox = boxes.get(shown)
	return box if box and (shown == path or box.hidden) else null


# Where the places of a machine's states count from.
func origin_of(machine: WitsBox) -> Vector2:
	return machine.rect.position + _inset(machine)


# The places as they show, by path, in every machine that has more than one box.
func get_places() -> Dictionary:
	var places := {}
	for box: WitsBox in boxes.values():
		var parent := parent_of(box)
		if box.number == 0 and parent.children.size() > 1:
			places[box.path] = box.offset - _inset(parent)
	return places


func _add_box(state: Dictionary) -> void:
	var box := WitsBox.new()
	box.path = state.path
	box.state = state
	var parent := find(box.path.get_base_dir()) if "/" in box.path else root
	if parent == null:
		return
	if parent != root and parent.state.id in folded:
		parent.hidden += 1
		return
	parent.children.append(box)
	box.number = 0 if parent.state.is_machine else parent.children.size()
	boxes[box.path] = box
	is_saved = is_saved or (box.number == 0 and state.place != null)


func _add_row(edge: Dictionary) -> void:
	var source: WitsBox = boxes.get(edge.from)
	if source == null:
		return
	var target := find(edge.to) if edge.to else null
	var row := {"edge": edge, "from": source.path, "to": target.path if target else ""}
	source.rows.append(row)
	rows[edge.id] = row
	if target == null:
		return
	# The link counts in the machine that holds both ends.
	while source != target and parent_of(source) != parent_of(target):
		if source.path.count("/") > target.path.count("/"):
			source = parent_of(source)
		else:
			target = parent_of(target)
	var machine := parent_of(source)
	var link := Vector2i(machine.children.find(source), machine.children.find(target))
	_links.get_or_add(machine.path, []).append(link)


func _note_shape(chart: Dictionary) -> void:
	var shape := []
	for state: Dictionary in chart.get("states", []):
		shape.append([state.path, state.lines, state.is_entry])
	for edge: Dictionary in chart.get("edges", []):
		shape.append([edge.from, edge.to, edge.text])
	if _shape.is_empty():
		_shape = shape
	is_edited = shape != _shape


func _choose_height() -> void:
	var kept := _zoom_at(height) * WORTH_RESHAPING if height > 0.0 else 0.0
	if kept >= WORTH_RESHAPING:
		return
	var total := 0.0
	for box: WitsBox in boxes.values():
		total += box.card.size.y + WitsMachineLayout.GAP.y
	var tried := LEAST_HEIGHT
	while tried <= maxf(total, LEAST_HEIGHT):
		var zoom := _zoom_at(tried)
		if zoom > kept + 0.001:
			kept = zoom
			height = tried
		tried = ceilf(tried * HEIGHT_STEP / WitsBox.GRID) * WitsBox.GRID


func _zoom_at(tried: float) -> float:
	_arrange_box(root, tried, false)
	var ratio := _room / extent().size.max(Vector2.ONE)
	return minf(ratio.x, ratio.y)


# Sets the size of `box` and the offsets of its children. A trial is quick and is not remembered.
func _arrange_box(box: WitsBox, most: float, is_final: bool) -> void:
	box.rect.size = box.card.size
	if box.children.is_empty():
		return
	if box.state.is_machine:
		var inner := most - _inset(box).y - (PADDING.y if box != root else 0.0)
		for child: WitsBox in box.children:
			_arrange_box(child, inner, is_final)
		_arrange_machine(box, inner, is_final)
		return
	if box.number == 0:
		most = maxf(most, LEAST_TREE_HEIGHT)
	for child: WitsBox in box.children:
		_arrange_box(child, WitsTreeLayout.room_for_children(box, most), is_final)
	var is_alone := root.children == [box]
	WitsTreeLayout.arrange(box, most, _room.x if is_alone else 0.0)
	if box.is_framed():
		var padded := box.rect.size + Vector2.ONE * TREE_PADDING
		box.rect.size = (padded / WitsBox.GRID).ceil() * WitsBox.GRID


func _arrange_machine(machine: WitsBox, most: float, is_final: bool) -> void:
	var rects := _find_places(machine, most, is_final)
	if machine != root:
		for index: int in rects.size():
			rects[index].position = rects[index].position.max(Vector2.ZERO)
	WitsMachineLayout.separate(rects)
	for index: int in rects.size():
		machine.children[index].offset = rects[index].position + _inset(machine)
	var end := WitsMachineLayout.bounds(rects).end + _inset(machine) + PADDING
	machine.rect.size = machine.card.size.max(end)


func _find_places(machine: WitsBox, most: float, is_final: bool) -> Array[Rect2]:
	var remembered: Dictionary = _places.get(machine.state.id, {})
	var rects: Array[Rect2] = []
	var taken: Array[Rect2] = []
	var missing: Array[int] = []
	for box: WitsBox in machine.children:
		var place: Variant = box.state.place
		if place == null or not place.length() < FARTHEST:
			place = remembered.get(box.state.id)
		if place == null:
			missing.append(rects.size())
			rects.append(Rect2(Vector2.ZERO, box.rect.size))
		else:
			rects.append(Rect2(place, box.rect.size))
			taken.append(rects[-1])
	if taken.is_empty():
		rects = _pack(machine, most, is_final)
	for index: int in missing:
		if taken:
			rects[index].position = WitsMachineLayout.free_place(rects[index].size, taken, _room)
			taken.append(rects[index])
		if is_final:
			remembered[machine.children[index].state.id] = rects[index].position
	_places[machine.state.id] = remembered
	return rects


func _pack(machine: WitsBox, most: float, is_final: bool) -> Array[Rect2]:
	var sizes: Array[Vector2] = []
	var first: Array[int] = []
	for box: WitsBox in machine.children:
		if box.state.is_entry:
			first.append(sizes.size())
		elif box.path.is_empty() and box.rows.is_empty():
			first.push_front(sizes.size())
		sizes.append(box.rect.size)
	var links: Array[Vector2i] = []
	links.assign(_links.get(machine.path, []))
	var order := WitsMachineLayout.order_from(first, sizes.size(), links)
	var rects := WitsMachineLayout.pack(sizes, order, most)
	if not is_final:
		return rects
	var room := _room if machine == root else WitsMachineLayout.bounds(rects).size
	WitsMachineLayout.improve(sizes, order, first.size(), links, most, room)
	rects = WitsMachineLayout.pack(sizes, order, most)
	if machine == root:
		WitsMachineLayout.spread(rects, order, room.y)
	return rects


func _inset(machine: WitsBox) -> Vector2:
	return Vector2.ZERO if machine == root else PADDING + Vector2(0.0, machine.card.size.y)
