extends "res://cases/debug/debug_case.gd"


class Living:
	extends Node2D
	var health = 30.0
	var max_health = null


class Meddler:
	extends Node2D
	var victims := []
	var health:
		get:
			for victim in victims:
				victim.free()
			victims = []
			return 1


func test_the_label_follows_the_active_path():
	var agent := Node2D.new()
	var brain := _give_brain(agent, {"Idle": {}, "Fight": {"Circle": {}, "Strike": {}}})
	await ticks(2)
	check_equal(lines_over(agent), ["Idle"])
	brain.change_state("Fight/Strike")
	await ticks(2)
	check_equal(lines_over(agent), ["Fight/Strike"])
	check_equal(label_of(agent).health, "")
	brain.stop()
	await ticks(2)
	check_equal(lines_over(agent), ["stopped"])
	overlay.show_states = false
	await ticks(2)
	check_equal(drawn("label"), [])


func test_parallel_states_get_a_line_each():
	var agent := Node2D.new()
	_give_brain(agent, {"Legs": {"Run": {}}, "Arms": {"Aim": {}}}, true)
	await ticks(2)
	check_equal(lines_over(agent), ["Legs/Run", "Arms/Aim"])


func test_health_is_a_number_and_with_a_maximum_also_a_bar():
	var agent := Living.new()
	_give_brain(agent)
	for row in [[30.0, null, "30", -1], [7, 28, "7", 0.25], [-5, 10, "-5", 0], [NAN, 0, "", -1]]:
		agent.health = row[0]
		agent.max_health = row[1]
		await ticks(2)
		check_equal([label_of(agent).health, label_of(agent).bar], [row[2], float(row[3])])
	agent.health = 5
	overlay.show_health = false
	await ticks(2)
	check_equal(label_of(agent).health, "")


func test_the_labels_of_a_crowd_never_overlap():
	overlay.max_agents = 200
	for i in 200:
		var agent := Node2D.new()
		_give_brain(agent)
		agent.position = stage.at_angle(i * 137.5, sqrt(i) / 2)
	await ticks(2)
	var rects := drawn("label").map(func(label): return label.rect)
	check(rects.size() > 40)
	for rect in rects:
		check_equal(rects.filter(func(other): return other.intersects(rect)).size(), 1)


func test_a_health_getter_may_free_other_agents_and_the_overlay():
	var meddler := Meddler.new()
	_give_brain(meddler)
	var other := Living.new()
	_give_brain(other)
	other.position = stage.at(5)
	stage.sensor("Sight", {}, other)
	await ticks(2)
	meddler.victims = [other, overlay]
	await ticks(2)
	check(not is_instance_valid(overlay))


func _give_brain(agent: Node2D, states := {"Idle": {}}, parallel := false) -> CustomStateMachine:
	var brain := _machine(states)
	brain.parallel = parallel
	add(brain, agent)
	stage.put(agent)
	return brain


func _machine(states: Dictionary) -> CustomStateMachine:
	var machine := CustomStateMachine.new()
	for title in states:
		var state := Node.new() if states[title].is_empty() else _machine(states[title])
		state.name = title
		machine.add_child(state)
	return machine
