@tool
extends RefCounted
# Works out the metadata that saves a layout with its scene. A note is a node, the name of the
# entry, and its value.

const WitsBox := preload("box.gd")
const WitsChart := preload("chart.gd")
const WitsLayout := preload("layout.gd")
const WitsStep := preload("../step.gd")


# `places` is by path. Nodes of other scenes are left out, since a note on them would be lost.
static func notes_of(brain: Node, layout: WitsLayout, places: Dictionary) -> Array:
	var notes := []
	if layout.root.children.size() > 1:
		notes.append([brain, WitsChart.HEIGHT, layout.height])
	for path: String in places:
		var node := WitsChart.base_of(brain).get_node_or_null(path) if path else brain
		notes.append([node, WitsChart.PLACE if path else WitsChart.ANY_PLACE, places[path]])
	return notes.filter(
		func(note: Array) -> bool: return note[0] != null and WitsStep.is_editable(note[0])
	)


static func missing_notes(brain: Node, layout: WitsLayout) -> Array:
	return notes_of(brain, layout, layout.get_places()).filter(
		func(note: Array) -> bool: return not note[0].has_meta(note[1])
	)


# The places after boxes of one machine were moved. A frame grows to the left and upward by moving
# itself, so that its other states stay where they are.
static func after_move(layout: WitsLayout, paths: Array, way: Vector2) -> Dictionary:
	var places := layout.get_places()
	var moved := paths.map(func(path: String) -> WitsBox: return layout.boxes[path])
	while moved[0].number == 0:
		var machine := layout.parent_of(moved[0])
		var least := Vector2.ZERO
		for box: WitsBox in moved:
			places[box.path] = box.rect.position - layout.origin_of(machine) + way
			least = least.min(places[box.path])
		if machine == layout.root or least == Vector2.ZERO:
			break
		for box: WitsBox in machine.children:
			places[box.path] -= least
		moved = [machine]
		way = least
	return places
