extends "res://cases/debug/debug_case.gd"
## What is drawn for tasks, squads, hit boxes and noises, in either dimension.


func test_a_label_names_the_running_task_and_the_rest_of_its_plan():
	var agent = stage.body()
	var brain := CustomStateMachine.new()
	var think := _child(brain, WitsSelector.new(), "Think")
	var planner := _child(think, WitsPlanner.new(), "Work", {goals = ["wood >= 4"]})
	_child(planner, WitsAction.new(), "Chop", {effect = "wood += 1", duration = 9.0})
	agent.add_child(brain)
	await ticks(3)
	check_equal(lines_over(agent), ["Work > Chop", "then Chop, Chop, 1 more"])
	overlay.show_tasks = false
	await ticks(2)
	check_equal(lines_over(agent), ["Think"])


func test_a_hit_box_is_outlined_and_red_while_active_and_its_hit_is_shown():
	var victim = stage.body(3)
	stage.sensor("Hit", {}, victim)
	var blade = stage.body(3, 0.5, "WitsHitBox")
	await settle()
	var idle: Dictionary = drawn("hit_box")[0]
	for corner in idle.points:
		var half_diagonal: float = sqrt(3 if is_3d else 2) / 2 * stage.unit
		check_near(corner.distance_to(blade.global_position), half_diagonal, 0.01)
	check(idle.color.a < 0.5 and drawn("hit").is_empty())
	blade.active = true
	await settle()
	check_equal(hue_of(drawn("hit_box")[0]), "red")
	check_equal([drawn("hit").size(), lines_over(victim)], [1, ["hit for 10"]])
	overlay.show_hit_boxes = false
	await ticks(2)
	check_equal(overlay._get_drawing(), [])


func test_a_noise_is_a_ring_for_a_second_with_a_line_to_each_hearer():
	var near = stage.body(3)
	var far = stage.body(9)
	for agent in [near, far]:
		stage.sensor("Hearing", {}, agent)
	await settle()
	stage.call_static(
		"Hearing", "make_noise", stage.target(0), stage.at(0), 5 * stage.unit, &"step"
	)
	await settle()
	check_near(drawn("noise")[0].points[7].length(), 5 * stage.unit, 0.01)
	check_equal(drawn("heard").map(func(mark): return mark.points[0]), [near.global_position])
	check_equal([lines_over(near), lines_over(far)], [["hears step"], []])
	overlay.show_hearing = false
	await ticks(2)
	check_equal(overlay._get_drawing(), [])
	overlay.show_hearing = true
	await ticks(60)
	check_equal(overlay._get_drawing(), [])


func test_a_squad_shows_its_order_places_and_roles():
	var squad := _child(stage.level, WitsSquad.new(), "Wolves")
	var members := [stage.put(stage.make("Node"), 0, -4), stage.put(stage.make("Node"), 0, 4)]
	for member in members:
		member.add_child(stage.make("WitsMover"))
		squad.add(member)
	squad.claim_role(members[1], &"flank")
	squad.move_to(stage.at(10))
	await settle()
	check_equal(members.map(lines_over), [["Wolves: move"], ["flank"]])
	var places := drawn("squad_place").map(func(mark): return mark.points[0])
	check_equal(places, members.map(squad.get_place))
	overlay.show_squads = false
	await ticks(2)
	check_equal(drawn("squad_place") + drawn("label"), [])


func test_labels_keep_off_the_bodies_of_a_fight_and_stay_where_they_are():
	var player = stage.body()
	player.add_to_group("player")
	var fighters := [player]
	for i in 8:
		var enemy = stage.body()
		enemy.position = stage.at_angle(45 * i, 1.6)
		stage.sensor("Range", {}, enemy)
		var brain := CustomStateMachine.new()
		_child(brain, Node.new(), "Attacking")
		enemy.add_child(brain)
		fighters.append(enemy)
	await ticks(15)
	var rects := drawn("label").map(func(label): return label.rect)
	check_equal(rects.size(), 8)
	for fighter in fighters:
		for offset in [stage.at(0), stage.at(0.4, 0.4), stage.at(-0.4, -0.4)]:
			var pixel := pixel_of(fighter.position + offset)
			check(not rects.any(func(rect): return rect.has_point(pixel)), "%s is hidden" % pixel)
	await ticks(5)
	check_equal(drawn("label").map(func(label): return label.rect), rects)


func _child(parent: Node, child: Node, title: String, settings := {}) -> Node:
	child.name = title
	for key in settings:
		child.set(key, settings[key])
	parent.add_child(child)
	return child
