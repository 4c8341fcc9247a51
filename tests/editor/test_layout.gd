@tool
extends "panel_case.gd"

const Chart := preload("res://addons/wits/editor/graph/chart.gd")
const Layout := preload("res://addons/wits/editor/graph/layout.gd")
const Look := preload("res://addons/wits/editor/graph/look.gd")
const Router := preload("res://addons/wits/editor/graph/router.gd")


func test_random_brains_have_no_overlap_and_no_arrow_through_a_box():
	var look := Look.new()
	for seed_value in 40:
		var what := "seed %d" % seed_value
		var brain := _random_brain(seed_value, 2 + seed_value % 14)
		var layout := Layout.new()
		layout.build(Chart.of(brain, false, false), look, true, false)
		brain.free()
		layout.arrange(Vector2(1200, 200 + 15 * seed_value))
		var boxes := layout.boxes.values()
		for a in boxes.size():
			var parent = layout.parent_of(boxes[a])
			check(
				parent == layout.root or parent.rect.encloses(boxes[a].rect), what + " sticks out"
			)
			for b in a:
				check(not boxes[a].card.intersects(boxes[b].card), what + " overlaps")
		var routes := Router.new().route(layout)
		check_equal(routes.size(), layout.rows.size(), what)
		for id in routes:
			_check_arrow(layout, layout.rows[id], routes[id], what)


func _check_arrow(layout, row, line, what):
	check(row.rect.grow(1).has_point(line[0]), what + " starts at its row")
	check(layout.boxes[row.to].rect.grow(1).has_point(line[-1]), what + " ends at its target")
	for index in range(1, line.size()):
		var stretch := Rect2(line[index - 1], Vector2.ZERO).expand(line[index])
		for box in layout.boxes.values():
			if stretch.intersects(box.card.grow(-1), true):
				check(false, "%s: %s runs through %s" % [what, row.edge.id, box.path])


func _random_brain(seed_value: int, count: int) -> Node:
	var random := RandomNumberGenerator.new()
	random.seed = seed_value
	var brain := CustomStateMachine.new()
	var parents: Array[Node] = [brain]
	var states: Array[Node] = []
	for index in count:
		var parent := parents[random.randi() % parents.size()]
		var types := [WitsAction, WitsSelector, CustomStateMachine, Node, Node]
		var title := "%s%d" % ["Name".repeat(random.randi_range(1, 5)), index]
		states.append(Machines.state(parent, title, types[random.randi() % 5].new()))
		if Chart.takes_children(states[-1]):
			parents.append(states[-1])
	for index in count * 2:
		var source := states[random.randi() % count]
		var target := Chart.entrance(source, states[random.randi() % count])
		var condition := "a and ".repeat(random.randi() % 8) + "b"
		Machines.transition(source, Chart.name_from(source, target), {"condition": condition})
	return brain
