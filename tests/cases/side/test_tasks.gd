extends "side_case.gd"
## The ready-made tasks and the attack ring, in a platformer.

const HALL := [
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#                                      #",
	"#    ##                          ##    #",
	"#    ##                          ##    #",
	"########################################",
]
const LEDGE := [
	"#                              #",
	"#                              #",
	"#                              #",
	"#                              #",
	"#           ##########         #",
	"#           ##########         #",
	"################################",
]


func test_they_wait_in_line_on_their_own_side_also_while_the_target_jumps():
	await build(HALL)
	var target := course.add_body(Course.foot(20, 6))
	var queue := _add_busy_queue(target)
	var bodies := [2, 8, 9, 30, 37].map(func(x): return _add_fighter(x, 6, target))
	await ticks(300)
	for height in [0, 60]:
		target.position.y -= height
		await ticks(30)
		var offsets := bodies.map(func(it): return it.position.x - target.position.x)
		for body in bodies:
			check(body.is_on_floor(), "it stands")
			check_near(body.position, queue.get_ring_position_2d(body), 12.0)
		check(offsets.slice(0, 3).max() < -85 and offsets.slice(3).min() > 85, str(offsets))
		offsets.sort()
		check(offsets[0] > -190 and offsets[-1] < 160, str(offsets))
		for i in range(1, offsets.size()):
			check(offsets[i] - offsets[i - 1] > 12, "they overlap: %s" % [offsets])


func test_the_lines_stay_on_the_ledge_of_the_target():
	await build(LEDGE)
	var target := course.add_body(Course.foot(17, 3))
	_add_busy_queue(target)
	var bodies := [3, 5, 28].map(func(x): return _add_fighter(x, 5, target))
	await ticks(300)
	for body in bodies:
		check_near(body.position.y, target.position.y, 1.0)
		check(body.position.distance_to(target.position) > 20, "it crowds the target")


func test_each_gets_its_turn_and_comes_up_to_the_target():
	await build(HALL)
	var target := course.add_body(Course.foot(20, 6))
	add(WitsAttackQueue.new(), target)
	var struck := {}
	for x in [2, 9, 37]:
		var body := _add_fighter(x, 6, target)
		var note := func(_success): struck[body] = body.position.distance_to(target.position)
		body.find_child("Attack", true, false).finished.connect(note)
	await until(func(): return struck.size() == 3, 15.0, "the attacks")
	check(struck.values().max() < 25, str(struck))


func test_it_patrols_over_a_block_and_then_hides_and_uses_an_object():
	await build(HALL)
	var body := course.add_enemy(Course.foot(10, 6)).get_parent()
	var patrol := WitsPatrol.new()
	patrol.mode = WitsPatrol.MODE_ONCE
	patrol.wait_time = 0
	patrol.route = add(Node2D.new(), course)
	for x in [2, 12]:
		add(Marker2D.new(), patrol.route).position = Course.centre(x, 6)
	for x in [9, 3]:
		add(WitsCoverPoint2D.new(), course).position = Course.centre(x, 6)
	add(WitsSmartObject2D.new(), course).position = Course.centre(5, 4)
	var steps := WitsSequence.new()
	var ends := []
	for task in [patrol, WitsTakeCover.new(), WitsUseObject.new()]:
		steps.add_child(task)
		task.finished.connect(func(success): ends.append([success, body.position]))
	_think(body, steps, Course.centre(20, 6))
	if await until(func(): return ends.size() == 3, 15.0, "the three tasks"):
		var goals := [Course.foot(12, 6), Course.foot(3, 6), Course.foot(5, 4)]
		for i in 3:
			check(ends[i][0], "task %d succeeds" % i)
			check_near(ends[i][1], goals[i], 12.0)


func test_a_patrol_without_a_route_wanders_both_ways():
	await build(HALL)
	var body := course.add_enemy(Course.foot(20, 6)).get_parent()
	var patrol := WitsPatrol.new()
	patrol.wait_time = 0
	var offsets := [0.0]
	patrol.point_reached.connect(func(_i): offsets.append(body.position.x - Course.foot(20, 6).x))
	_think(body, patrol, null)
	await ticks(900)
	check(offsets.size() > 6 and offsets.min() < -30 and offsets.max() > 30, str(offsets))
	check(offsets.all(func(it): return absf(it) < 170), str(offsets))


## Its one turn is taken, so all who join have to wait.
func _add_busy_queue(target: Node) -> WitsAttackQueue:
	var queue: WitsAttackQueue = add(WitsAttackQueue.new(), target)
	queue.turn_timeout = 99
	queue.join(add(Node2D.new(), target))
	return queue


func _add_fighter(x: int, y: int, target: Node) -> CharacterBody2D:
	var body := course.add_enemy(Course.foot(x, y)).get_parent()
	var fight := WitsTakeTurn.new()
	var attack := WitsAction.new()
	attack.name = "Attack"
	attack.go_to = "target"
	attack.stop_distance = 20
	fight.add_child(attack)
	_think(body, fight, target)
	return body


func _think(body: Node, task: Node, target):
	var brain := CustomStateMachine.new()
	brain.random_seed = 14
	brain.add_child(task)
	brain.set_value("target", target)
	body.add_child(brain)
