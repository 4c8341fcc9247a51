extends "brain_case.gd"
## Conditions that calculate, read properties and measure the scene. A metre is 32 pixels in 2D.

const FIGHTER := """
extends CharacterBody%s
var health := 40
var stats := {speed = 3}
var on_read := func(): pass
var watched: bool:
	get:
		on_read.call()
		return true
func is_dead(): return false
"""

var _is_3d := false
var _level: Node
var _agent: Node
var _fsm: CustomStateMachine
var _transition: WitsTransition


func test_arithmetic_and_properties():
	_start(false)
	_fsm.db.merge({target = _body(3, 0), gold = 7, cell = Vector2i(2, 5), thing = Resource.new()})
	_fsm.db.thing.resource_name = "key"
	_fsm.db.target.velocity = Vector2(0, -4)
	for text in [
		"agent.health * 2 - 1 == 79",
		"gold / 2 == 3.5 and gold % 2 == 1",
		"target.velocity.y < 0",
		"agent.stats.speed == 3 and agent.stats.jump == null",
		"cell.y == 5 and thing.resource_name == 'key'",
		"ramp(agent.health, 100, 0) == 0.6",
		"gold / 0 == null and target.mana == null and nobody.health == null",
		"not agent",
	]:
		check(_holds(text), text)
	_fsm.db.target.free()
	check(not _holds("target.health < 99 or distance(target) >= 0"), "a freed target is null")
	_fsm.db.agent = {health = 1}
	check(_holds("agent.health == 1"), "a key named agent comes first")


func test_in_state_follows_another_region():
	var fsm := build(["Legs/Stand", "Legs/Run", "Arms/Aim", "Arms/Swing"])
	fsm.parallel = true
	link(fsm, "Arms/Aim", "Swing", {condition = "in_state('Legs/Run')"})
	link(fsm, "Arms/Swing", "Aim", {condition = "not in_state('Run')"})
	spawn(fsm).tick()
	check_trace("")
	fsm.change_state("Legs/Run")
	fsm.tick()
	fsm.tick()
	check_trace("-Stand +Run -Aim +Swing")
	fsm.change_state("Legs/Stand")
	fsm.tick()
	check_trace("-Run +Stand -Swing +Aim")


func test_an_unknown_state_is_a_mistake_with_a_column():
	var fsm := build(["A", "B"])
	var transition := link(fsm, "A", "B", {condition = "not in_state('Rnu')"})
	check(transition._get_warnings()[0].contains('column 14: no state "Rnu"'))
	check_equal(transition.get_condition_mistake().column, 14)
	spawn(fsm).tick()
	check_error("column 14", "Its states are A, B")
	check_trace("")


func test_a_slip_gets_one_error_however_often_it_is_read():
	_start(false)
	_fsm.db.merge({count = 3, spot = Vector3.ONE})
	var slips := {
		"1 < agent.helth": "column 11: its agent",
		"agent.is_dead": 'no property "is_dead"',
		"distance(count) > 0": "type int is no place",
		"walk(spot) > 0": "2D and the other in 3D",
		"behind(agent.position, agent) >= 0": "a point has no front",
	}
	for text: String in slips:
		for again in 3:
			check(not _holds(text), text)
		check_error(slips[text])


func test_a_missing_property_is_reported_at_the_start_though_nothing_reads_it():
	_level = add(Node.new())
	var agent := _body(0, 0)
	var reads := []
	agent.on_read = func(): reads.append(true)
	var fsm := build(["A", "B"])
	link(fsm, "B", "A", {condition = "agent.watched and agent.velocity.x < agent.helth"})
	var task := WitsAction.new()
	task.name = "Sleep"
	task.score = "1 - agent.enrgy"
	fsm.add_child(task)
	agent.add_child(fsm)
	await ticks(2)
	var errors := take_errors()
	check_equal(errors.size(), 2)
	check(errors[0].contains("condition, column 44") and errors[0].contains('"helth"'))
	check(errors[1].contains("Sleep: score, column 11") and errors[1].contains('"enrgy"'))
	check_equal(reads, [], "no getter has run")
	fsm.change_state("B")
	await ticks(2)
	check(reads.size() > 0, "reading it brings no second error")


func test_a_getter_may_free_the_agent():
	_start(false)
	_agent.on_read = _fsm.queue_free
	check(_holds("agent.watched and agent.health == 40"))
	_start(false)
	var other := _body(1, 1)
	other.on_read = _agent.free
	_fsm.db.other = other
	_transition.condition = "other.watched and agent.health > 0 and distance(other) > 0"
	_transition.event = ""
	await ticks(2)
	check(not is_instance_valid(_fsm))


func test_distance_and_behind():
	for is_3d in [false, true]:
		_start(is_3d)
		var front := Vector2(0, -5) if is_3d else Vector2(5, 0)
		_fsm.db.merge({ahead = _body(front.x, front.y), back = _at(-front.x, -front.y)})
		_fsm.db.side = _at(front.y, front.x)
		check(_holds("distance(ahead) == 5 * metre and distance(ahead, back) == 10 * metre"))
		check(_holds("behind(ahead) < 0.01 and behind(back) > 0.99 and behind(agent) == 0"))
		check(_holds("abs(behind(side) - 0.5) < 0.01 and behind(ahead, agent) > 0.99"))
		add(_make("WitsMover"), _agent).facing_offset = 180
		check(_holds("behind(ahead) > 0.99"), "the mover knows the front")
		add(_make("WitsFovSensor"), _agent)
		check(_holds("behind(ahead) < 0.01"), "a sensor knows it better")
		_level.free()


func test_walls_block_sight_and_lengthen_walks_and_characters_do_not():
	for is_3d in [false, true]:
		_start(is_3d)
		_fsm.db.merge({hidden = _body(6, 0), seen = _body(-6, 0), spot = _at(-4, 0)})
		_fsm.db.far = _at(90, 0)
		_body(-2, 0)
		_box(3, 0, Vector3(1, 3, 8))
		if is_3d:
			_box(0, 0, Vector3(24, 1, 24)).position.y = -0.5
		else:
			for side in [-12, 12]:
				_box(side, 0, Vector3(1, 1, 24))
				_box(0, side, Vector3(24, 1, 1))
		add(_make("WitsNavGrid"), _level)
		await ticks(5)
		check(_holds("sees(seen) and sees(spot) and sees(spot, seen) and sees(agent)"))
		check(_holds("sees(hidden) == false and not sees(hidden, spot)"))
		check(_holds("abs(walk(seen) - 6 * metre) < 0.1 * metre"))
		check(_holds("walk(hidden) > 10 * metre and walk(hidden) < 13 * metre"))
		check(_holds("walk(far) == INF"))
		add(_make("WitsSightSensor"), _agent).occlusion_mask = 2
		check(_holds("sees(hidden)"), "the sensor says what blocks sight")
		_level.free()


func test_a_kerb_hides_nobody_in_3d():
	_start(true)
	_fsm.db.merge({target = _body(6, 0), spot = _at(6, 1)})
	_box(3, 0, Vector3(1, 0.4, 8))
	await ticks(2)
	check(_holds("sees(target) and sees(spot)"))


func test_influence_falls_with_distance_in_small_and_large_groups():
	for is_3d in [false, true]:
		_start(is_3d)
		for node in [_agent, _body(1, 0), _body(0, 3), _body(9, 0)]:
			node.add_to_group("pack")
		var text := "abs(influence('pack', agent, 4 * metre) - 1) < 0.001"
		check(_holds(text) and _holds("influence('nobody', agent, 9) == 0"))
		for nth in 40:
			_body(20 + nth, 0).add_to_group("pack")
		check(_holds(text))
		_level.free()


func _start(is_3d: bool):
	_is_3d = is_3d
	_level = add(_make("Node"))
	_agent = _body(0, 0)
	_fsm = build(["A", "B"])
	_transition = link(_fsm, "A", "B", {event = "ask"})
	_fsm.db.metre = 1 if is_3d else 32
	_agent.add_child(_fsm)


func _holds(condition: String) -> bool:
	_transition.condition = condition
	_fsm.change_state("A")
	_fsm.send_event("ask")
	return _fsm.is_in_state("B")


func _make(kind: String) -> Node:
	return ClassDB.instantiate(kind + ("3D" if _is_3d else "2D"))


func _at(x: float, y: float) -> Variant:
	return Vector3(x, 0, y) if _is_3d else Vector2(x, y) * 32


func _body(x: float, y: float) -> Node:
	var script := GDScript.new()
	script.source_code = FIGHTER % ("3D" if _is_3d else "2D")
	script.reload()
	return _place(script.new(), x, y, Vector3(0.6, 1.8, 0.6))


func _box(x: float, y: float, size: Vector3) -> Node:
	return _place(_make("StaticBody"), x, y, size)


func _place(body: Node, x: float, y: float, size: Vector3) -> Node:
	var shape := _make("CollisionShape")
	shape.shape = BoxShape3D.new() if _is_3d else RectangleShape2D.new()
	shape.shape.size = size if _is_3d else Vector2(size.x, size.z) * 32
	if _is_3d and size.x < 20:
		shape.position.y = size.y / 2
	body.add_child(shape)
	body.position = _at(x, y)
	return add(body, _level)
