@tool
extends "editor_case.gd"

const Arrows := preload("res://addons/wits/editor/graph/arrows.gd")
const Layout := preload("res://addons/wits/editor/graph/layout.gd")


func test_random_machines_have_no_overlap_and_no_arrow_through_a_stranger():
	for seed_value in 40:
		var layout := _random_layout(seed_value, 2 + seed_value % 14)
		var solids: Array[Rect2] = []
		for box in layout.boxes.slice(1):
			solids.append(box.title)
			check(layout.boxes[box.parent].rect.grow(1).encloses(box.rect), "inside its group")
		for arrow in layout.arrows:
			solids.append(arrow.label)
		for a in solids.size():
			for b in a:
				check(not solids[a].intersects(solids[b]), "seed %d overlaps" % seed_value)
		for arrow in layout.arrows:
			_check_arrow(layout, arrow, "seed %d" % seed_value)


func test_a_chain_runs_level_from_its_entry():
	var layout := Layout.new()
	var last := layout.add_box(0, Vector2(80, 30))
	var middle := layout.add_box(0, Vector2(80, 30))
	var entry := layout.add_box(0, Vector2(80, 30), true)
	layout.add_arrow(entry, middle, Vector2(40, 20))
	layout.add_arrow(middle, last, Vector2(40, 20))
	layout.arrange()
	var places := [entry, middle, last].map(func(box): return layout.boxes[box].rect.position)
	check(places[0].x < places[1].x and places[1].x < places[2].x)
	check_near(places[0].y, places[2].y, 1.0)


func test_two_chains_declared_crosswise_do_not_cross():
	var layout := Layout.new()
	for i in 4:
		layout.add_box(0, Vector2(80, 30))
	layout.add_arrow(1, 4, Vector2(40, 20))
	layout.add_arrow(2, 3, Vector2(40, 20))
	layout.arrange()
	var tops := layout.boxes.map(func(box): return box.rect.position.y)
	check_equal(tops[1] < tops[2], tops[4] < tops[3])


func _check_arrow(layout, arrow, what):
	var line := Arrows.bend(arrow.points)
	check(layout.boxes[arrow.from].title.grow(1).has_point(line[0]), what + " starts at its source")
	check(layout.boxes[arrow.to].title.grow(1).has_point(line[-1]), what + " ends at its target")
	var meets_label := false
	for index in range(1, line.size()):
		var stretch := Rect2(line[index - 1], Vector2.ZERO).expand(line[index])
		meets_label = meets_label or stretch.intersects(arrow.label.grow(1), true)
		for box in layout.boxes.slice(1):
			if stretch.intersects(box.title.grow(-1), true):
				check(false, what + " runs through a state")
	check(meets_label, what + " passes its label")


func _random_layout(seed_value: int, count: int) -> Layout:
	var random := RandomNumberGenerator.new()
	random.seed = seed_value
	var layout := Layout.new()
	for index in count:
		var parent := random.randi_range(0, index) if random.randf() < 0.4 else 0
		layout.add_box(parent, Vector2(random.randi_range(40, 140), 32), index == 0)
	for index in count * 2:
		var label := Vector2(random.randi_range(20, 160), random.randi_range(20, 50))
		layout.add_arrow(random.randi_range(1, count), random.randi_range(1, count), label)
	layout.arrange()
	return layout
