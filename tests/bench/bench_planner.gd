extends "res://lib/benchmark.gd"
## 1,000 agents each plan 5 steps among 20 actions, from the values in their own dictionary.
##
## The baseline is A* on packed arrays. It shares its compiled actions, and leaves out the same
## ones. Its estimate is the cost of the last step, and that of Wits looks one step further back.

const COUNT := 1000
const GOAL := "meal"
## A name, the least values that it needs, what it sets, what it adds, and its cost.
const ACTIONS := [
	["TakeAxe", {}, {axe = 1}, {}, 1],
	["BuyAxe", {gold = 3}, {axe = 1}, {gold = -3}, 1],
	["Chop", {axe = 1}, {}, {wood = 2}, 1],
	["Gather", {}, {}, {wood = 1}, 3],
	["Light", {wood = 2}, {fire = 1}, {wood = -2}, 1],
	["TakeBow", {}, {bow = 1}, {}, 2],
	["Hunt", {bow = 1}, {}, {meat = 1}, 2],
	["BuyMeat", {gold = 2}, {}, {meat = 1, gold = -2}, 2],
	["Work", {}, {}, {gold = 1}, 2],
	["SellWood", {wood = 1}, {}, {wood = -1, gold = 1}, 2],
	["Cook", {fire = 1, meat = 1}, {meal = 1}, {meat = -1}, 1],
	["Inn", {gold = 9}, {meal = 1}, {gold = -9}, 1],
	["Sleep", {}, {rested = 1}, {}, 1],
	["Wash", {}, {clean = 1}, {}, 1],
	["Chat", {}, {}, {friends = 1}, 1],
	["Dance", {rested = 1}, {}, {joy = 1}, 1],
	["Mine", {}, {}, {stone = 1}, 2],
	["Build", {stone = 4}, {house = 1}, {stone = -4}, 3],
	["Pray", {clean = 1}, {blessed = 1}, {}, 1],
	["Train", {rested = 1}, {}, {skill = 1}, 2],
]


class PlainAction:
	var name: String
	var cost: int
	## Pairs of a variable's number and a value.
	var needs := PackedInt32Array()
	var sets := PackedInt32Array()
	var adds := PackedInt32Array()


class PlainPlanner:
	var keys: Array[String] = [GOAL]
	var actions: Array[PlainAction] = []
	var last_step_cost := 1 << 20

	func _init():
		var relevant := []
		var next := 0
		while next < keys.size():
			for row: Array in ACTIONS:
				if row not in relevant and (keys[next] in row[2] or keys[next] in row[3]):
					relevant.append(row)
					keys.append_array(row[1].keys().filter(func(key): return key not in keys))
			next += 1
		for row: Array in ACTIONS.filter(relevant.has):
			var action := PlainAction.new()
			action.name = row[0]
			action.needs = _pairs(row[1])
			action.sets = _pairs(row[2])
			action.adds = _pairs(row[3])
			action.cost = row[4]
			actions.append(action)
			if GOAL in row[2]:
				last_step_cost = mini(last_step_cost, action.cost)

	func find_plan(db: Dictionary) -> Array[PlainAction]:
		var start := PackedInt32Array()
		for key in keys:
			start.append(db[key])
		var states: Array[PackedInt32Array] = [start]
		var costs := PackedInt32Array([0])
		var parents := PackedInt32Array([-1])
		var steps: Array[PlainAction] = [null]
		var cheapest := {start: 0}
		# Each entry is a negated total and a state's number, so that the best is last.
		var open := PackedInt64Array([0])
		while open:
			var at := -open[-1] & 0xfffff
			open.resize(open.size() - 1)
			var state := states[at]
			if state[0] >= 1:
				var plan: Array[PlainAction] = []
				while at > 0:
					plan.push_front(steps[at])
					at = parents[at]
				return plan
			if costs[at] > cheapest[state]:
				continue
			for action in actions:
				var can_run := true
				for pair in range(0, action.needs.size(), 2):
					if state[action.needs[pair]] < action.needs[pair + 1]:
						can_run = false
						break
				if not can_run:
					continue
				var after := state.duplicate()
				for pair in range(0, action.sets.size(), 2):
					after[action.sets[pair]] = action.sets[pair + 1]
				for pair in range(0, action.adds.size(), 2):
					after[action.adds[pair]] += action.adds[pair + 1]
				var cost := costs[at] + action.cost
				if cost < cheapest.get(after, 1 << 30):
					cheapest[after] = cost
					var rest := 0 if after[0] >= 1 else last_step_cost
					var entry := -((cost + rest) << 40 | rest << 20 | states.size())
					open.insert(open.bsearch(entry), entry)
					states.append(after)
					costs.append(cost)
					parents.append(at)
					steps.append(action)
		return []

	func _pairs(values: Dictionary) -> PackedInt32Array:
		var pairs := PackedInt32Array()
		for key: String in values.keys().filter(keys.has):
			pairs.append_array([keys.find(key), values[key]])
		return pairs


func run():
	var plain := PlainPlanner.new()
	var planners: Array[WitsPlanner] = []
	var values: Array[Dictionary] = []
	for nth in COUNT:
		planners.append(_planner())
		values.append(planners[-1].get_parent().db)
	var names := func(plan: Array): return plan.map(func(step): return String(step.name))
	var expected: Array = names.call(plain.find_plan(values[0]))
	var found: Array = names.call(planners[0].find_plan())
	expected.sort()
	found.sort()
	if expected.size() != 5 or found != expected:
		push_error("The plans differ: %s and %s" % [expected, found])
	var times := {plain = [], wits = []}
	for turn in 7:
		var start := Time.get_ticks_usec()
		for db in values:
			plain.find_plan(db)
		var middle := Time.get_ticks_usec()
		for planner in planners:
			planner.find_plan()
		times.plain.append((middle - start) / 1000.0)
		times.wits.append((Time.get_ticks_usec() - middle) / 1000.0)
	report("Planning: 5 steps among 20 actions", times.plain.min(), times.wits.min(), "ms", 50.0)


func _planner() -> WitsPlanner:
	var fsm := CustomStateMachine.new()
	fsm.autostart = false
	var planner := WitsPlanner.new()
	planner.goals = [GOAL + " >= 1"]
	fsm.add_child(planner)
	for row: Array in ACTIONS:
		var action := WitsAction.new()
		action.name = row[0]
		action.condition = " and ".join(_parts(row[1], "%s >= %d"))
		action.effect = "; ".join(_parts(row[2], "%s = %d") + _parts(row[3], "%s += %d"))
		action.cost = str(row[4])
		planner.add_child(action)
		for key: String in row[2].merged(row[3]):
			fsm.db[key] = 0
	fsm.db["gold"] = 2
	add_child(fsm)
	return planner


func _parts(values: Dictionary, form: String) -> Array:
	return values.keys().map(func(key): return form % [key, values[key]])
