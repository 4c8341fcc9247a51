extends "res://lib/test_case.gd"
## Every node class warns of a mistake. Icons are tested in debug/test_icons.gd, and the F1 help in
## the editor's test_help.gd.

const Classes := preload("res://lib/classes.gd")

## By class, less its 2D or 3D: where it is put, its settings, and a part of its warning.
const MISTAKES := {
	CustomStateMachine = ["body", {}, "no states"],
	WitsAction = ["brain", {go_to = "target"}, "mover"],
	WitsAttackQueue = ["bare", {}, "no target"],
	WitsCoverPoint = ["body", {occlusion_mask = 0}, "hides nobody"],
	WitsDebugDraw = ["twice", {}, "drawn twice"],
	WitsFovSensor = ["body", {fov_degrees = 0.0}, "Fov Degrees is 0"],
	WitsHearingSensor = ["body", {sensitivity = 0.0}, "nothing is heard"],
	WitsHitBox = ["body", {collision_mask = 0}, "detects nothing"],
	WitsHitSensor = ["body", {hit_event = "hurt"}, "State Machine"],
	WitsLod = ["bare", {}, "does not move with it"],
	WitsMover = ["bare", {}, "Put it under"],
	WitsNavGrid = ["body", {require_floor = true}, "finds no"],
	WitsParallel = ["brain", {}, "child"],
	WitsPatrol = ["brain", {}, "mover"],
	WitsPlanner = ["brain", {}, "no goals"],
	WitsQuery = ["brain", {key = ""}, "Key is empty"],
	WitsRangeSensor = ["body", {radius = 0.0}, "Radius is 0"],
	WitsRaySensor = ["body", {occlusion_mask = 0}, "walls hide nothing"],
	WitsSearch = ["brain", {around = ""}, "Around is empty"],
	WitsSelector = ["brain", {}, "child"],
	WitsSequence = ["brain", {}, "child"],
	WitsSightSensor = ["body", {radius = 0.0}, "Radius is 0"],
	WitsSmartObject = ["body", {slots = 2}, "share a place"],
	WitsSquad = ["body", {alert_radius = 5.0}, "Shared Keys is empty"],
	WitsState = ["body", {}, "does nothing here"],
	WitsTakeCover = ["brain", {}, "mover"],
	WitsTakeTurn = ["brain", {}, "mover"],
	WitsTask = ["body", {}, "machine"],
	WitsTransition = ["brain", {to = "Nowhere"}, "Nowhere"],
	WitsUseObject = ["brain", {}, "mover"],
}


func test_every_node_class_warns_of_a_mistake():
	for title: String in Classes.public():
		if not ClassDB.is_parent_class(title, "Node") or not ClassDB.can_instantiate(title):
			continue
		var mistake: Array = MISTAKES.get(title.trim_suffix("2D").trim_suffix("3D"), [])
		if not check(not mistake.is_empty(), title + " is not listed here"):
			continue
		var level: Node = add(Node.new())
		var node: Node = ClassDB.instantiate(title)
		for property in mistake[1]:
			node.set(property, mistake[1][property])
		add(node, _make_place(level, mistake[0], title))
		for part in level.find_children("*", "", true, false):
			part.owner = level
		var warnings := " ".join(node._get_warnings())
		check(warnings.containsn(mistake[2]), '%s says "%s"' % [title, warnings])
		level.free()


func _make_place(level: Node, place: String, title: String) -> Node:
	if place == "twice":
		check_equal(Array(add(ClassDB.instantiate(title), level)._get_warnings()), [])
	if place in ["bare", "twice"]:
		return level
	var body: Node = add(Node3D.new() if title.ends_with("3D") else Node2D.new(), level)
	if place == "body":
		return body
	var brain := CustomStateMachine.new()
	brain.autostart = false
	return add(brain, body)
