@tool
extends RefCounted
## Builds brains of the sizes that real games have.

const Machines := preload("machines.gd")

const NAMES := (
	"Idle Patrol Suspicious Search Chase Attack Flee Dead Dodge Block Taunt Stunned Reload Aim "
	+ "Shoot Retreat Heal Alarm Sleep Wake Jump Fall Land Climb Swim Eat Talk Trade Follow Wait"
)


## A guard whose Brain holds a tree, a nested machine, a utility selector and a planner.
static func guard() -> Node:
	var body := Node2D.new()
	body.name = "Guard"
	var brain := Machines.machine(body, "Brain")
	brain.initial_values = {"health": 100, "target": null, "hunger": 0, "ammo": 0}
	Machines.transition(brain, "Dead", {"condition": "health <= 0"})
	var rest := task(brain, "Rest", WitsSelector, {"pick": WitsSelector.PICK_BEST})
	task(rest, "Eat", WitsAction, {"score": "ramp(hunger, 20, 100)", "duration": 2.0})
	task(rest, "Doze", WitsAction, {"score": "0.2", "duration": 3.0})
	Machines.transition(rest, "Fight", {"condition": "target != null"})
	var fight := task(brain, "Fight", WitsSelector)
	Machines.transition(fight, "Rest", {"condition": "target == null", "delay": 3.0})
	Machines.transition(fight, "Rearm", {"condition": "ammo == 0"})
	task(fight, "Flee", WitsAction, {"condition": "health < 30", "duration": 2.0})
	var attack := task(fight, "Attack", WitsSequence, {"condition": "distance(target) < 40"})
	task(attack, "Aim", WitsAction, {"duration": 0.3})
	task(attack, "Shoot", WitsAction, {"effect": "ammo -= 1"})
	var rearm := task(brain, "Rearm", WitsPlanner, {"goals": PackedStringArray(["ammo > 0"])})
	task(rearm, "GetKey", WitsAction, {"effect": "has_key = true"})
	task(rearm, "OpenChest", WitsAction, {"condition": "has_key", "effect": "ammo = 6"})
	Machines.transition(rearm, "Fight", {"event": "succeeded"})
	Machines.state(brain, "Dead")
	return body


## A guard of eight states, with fourteen transitions.
static func eight_states() -> Node:
	var body := Node2D.new()
	body.name = "Guard"
	var brain := Machines.machine(body, "Brain")
	brain.initial_values = {"health": 100, "target": null}
	var source := "extends Node2D\nfunc _ready():\n"
	for event in ["heard", "spotted", "lost", "arrived"]:
		source += '\t$Brain.send_event("%s")\n' % event
	body.set_script(Machines.script(source))
	Machines.transition(brain, "Dead", {"condition": "health <= 0"})
	var ways := {
		"Idle": {"Patrol": {"delay": 2.0}, "Chase": {"event": "spotted"}},
		"Patrol":
		{
			"Idle": {"event": "arrived"},
			"Suspicious": {"event": "heard"},
			"Chase": {"event": "spotted"}
		},
		"Suspicious": {"Chase": {"event": "spotted"}, "Patrol": {"delay": 3.0}},
		"Chase": {"Attack": {"condition": "distance(target) < 40"}, "Search": {"event": "lost"}},
		"Attack": {"Flee": {"condition": "health < 30"}, "Chase": {"delay": 0.6}},
		"Search": {"Patrol": {"delay": 5.0}},
		"Flee": {"Idle": {"delay": 4.0}},
		"Dead": {},
	}
	for title in ways:
		var state := Machines.state(brain, title)
		for to in ways[title]:
			Machines.transition(state, to, ways[title][to])
	return body


## A flat machine in which each state leads to one or two others.
static func states(count: int, seed_value := 1) -> Node:
	var random := RandomNumberGenerator.new()
	random.seed = seed_value
	var body := Node2D.new()
	body.name = "Enemy"
	var brain := Machines.machine(body, "Brain")
	brain.initial_values = {"health": 100}
	var names := NAMES.split(" ").slice(0, count)
	for index in count:
		var state := Machines.state(brain, names[index])
		var next := posmod(index + random.randi_range(1, 3), count)
		Machines.transition(state, names[next], {"delay": random.randi_range(1, 4)})
		var back := posmod(index - random.randi_range(1, 5), count)
		if random.randf() < 0.6 and back != next:
			Machines.transition(state, names[back], {"condition": "health < %d" % (index + 20)})
	return body


## One tree of ten branches, with ten tasks in each.
static func hundred_tasks() -> Node:
	var body := Node2D.new()
	body.name = "Enemy"
	var brain := Machines.machine(body, "Brain")
	brain.initial_values = {"health": 100}
	var think := task(brain, "Think", WitsSelector)
	var names := NAMES.split(" ")
	for index in 10:
		var branch := task(think, names[index], WitsSequence, {"condition": "health < %d" % index})
		var inner: Node = branch
		for step in 9:
			var title := names[(index * 3 + step + 10) % names.size()]
			if step == 2 + index % 4:
				inner = task(branch, title, WitsSelector)
			else:
				task(inner if step < 8 else branch, title, WitsAction, {"duration": step % 4 / 3})
	return body


static func task(parent: Node, title: String, type, properties := {}) -> Node:
	var node := Machines.state(parent, title, type.new())
	for key in properties:
		node.set(key, properties[key])
	return node
