extends "stage.gd"

const FOUNTAIN := """extends WitsSmartObject%s
func _score_for(user):
	return 5 if user.get_meta("health") < 50 else 0
func _use(user):
	user.set_meta("health", 100)
"""


func scripted(source: String, x: float):
	var script := GDScript.new()
	script.source_code = source % dimension
	script.reload()
	var object = script.new()
	object.position = at(x, 0)
	return add(object)


func test_a_use_takes_its_time_and_then_cools_down():
	var object = place("WitsSmartObject")
	object.cooldown = 1.0
	var user = place("Node")
	var heard := record(object, "use_started", "used", "released")
	check(object.use(user))
	await ticks(30)
	check_near(object.get_use_progress(user), 0.5)
	check_equal(heard, [["use_started", user]])
	await ticks(32)
	check_equal(heard.slice(1), [["used", user], ["released", user]])
	check(not object.is_available() and not object.claim(user))
	await ticks(60)
	check(object.is_available())


func test_an_interrupted_use_has_no_effect():
	var object = place("WitsSmartObject")
	object.cooldown = 5.0
	var user = place("Node")
	var heard := record(object, "used")
	object.use(user)
	await ticks(30)
	object.release(user)
	await ticks(60)
	check(heard.is_empty() and object.is_available())


func test_each_user_gets_the_nearest_free_slot():
	var object = place("WitsSmartObject", 10, 0)
	object.slots = 2
	check_equal(object._get_warnings().size(), 1)
	place("Marker", 1, 0, object)
	place("Marker", -1, 0, object)
	check_equal(object._get_warnings().size(), 0)
	var users := [place("Node"), place("Node"), place("Node")]
	check_equal(users.map(object.claim), [true, true, false])
	check_near(object.get_slot_position(users[0]), at(9, 0))
	check_near(object.get_slot_position(users[1]), at(11, 0))


func test_queries_go_by_tag_distance_and_availability():
	var objects := [8, 2, 4, 6].map(func(x): return place("WitsSmartObject", x, 0))
	for object in objects.slice(0, 3):
		object.tags = ["seat"]
	var user = place("Node")
	objects[2].claim(place("Node"))
	var seats = call_static("WitsSmartObject", "find_all", user, "seat")
	check_equal(seats, [objects[1], objects[0]])
	var near = call_static("WitsSmartObject", "find_all", user, "", 7 * metre)
	check_equal(near, [objects[1], objects[3]])


func test_the_object_carries_its_worth_and_its_effect():
	var plain = place("WitsSmartObject", 1, 0)
	var fountain = scripted(FOUNTAIN, 9)
	var user = place("Node")
	user.set_meta("health", 80)
	check_equal(call_static("WitsSmartObject", "find_best", user), plain)
	user.set_meta("health", 10)
	check_equal(call_static("WitsSmartObject", "find_best", user), fountain)
	fountain.use(user)
	await ticks(62)
	check_equal(user.get_meta("health"), 100)


func test_a_claim_ends_when_either_side_goes_away():
	var object = place("WitsSmartObject")
	var heard := record(object, "used", "released")
	var first = place("Node")
	object.use(first)
	first.free()
	await ticks()
	var second = place("Node")
	check(object.use(second))
	object.free()
	await ticks(70)
	check_equal(heard, [["released", null], ["released", second]])


func test_a_use_may_free_the_user_and_the_object():
	var object = scripted("extends WitsSmartObject%s\nfunc _use(u):\n\tu.free()\n\tqueue_free()", 0)
	object.use_time = 0
	var user = place("Node")
	object.use(user)
	await ticks(3)
	check(not is_instance_valid(object) and not is_instance_valid(user))


func test_mistakes_get_one_error():
	var object = scripted("extends WitsSmartObject%s\nfunc _score_for(_u):\n\treturn 'x'", 0)
	var user = place("Node")
	check_equal(call_static("WitsSmartObject", "find_best", user), null)
	check_error("_score_for returned x")
	object.get_slot_position(user)
	check_error("has no slot. Call claim first")
	object.slots = -1
	check_error("slots cannot be -1")
	check(not object.use(RefCounted.new()))
	check_error("user is a RefCounted")
