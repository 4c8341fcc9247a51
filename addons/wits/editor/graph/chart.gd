@tool
extends RefCounted
# Turns a brain into a chart: plain data for chart_view.gd, which a game can send to the editor.
#
# root: {id, is_machine, any_place, height}, of the brain as a whole.
# states: {path, id, class, kind, is_machine, takes_children, is_entry, resumes, script, scene,
# lines, warning, place}, in tree order. Each of `lines` is a keyword and a text. `place` is where
# its box was put in its machine, or null.
# edges: {id, from, to, kind, text, hint, warning}. A transition's id is its path. An empty `from`
# is the outermost machine, and an empty `to` names no state.

# The names of the metadata that holds the layout. The inspector hides those with an underscore.
const PLACE := &"_wits_place"
const ANY_PLACE := &"_wits_any_place"
const HEIGHT := &"_wits_height"

const COMPOSITES := [
	"WitsSelector", "WitsSequence", "WitsParallel", "WitsPlanner", "WitsTakeTurn", "WitsTakeCover"
]
# The texts of a task that its box shows, each with its keyword.
const SHOWN := {
	"condition": "if",
	"score": "score",
	"cost": "cost",
	"target": "at",
	"threat": "from",
	"tag": "tag",
	"group": "among",
	"around": "around",
	"filter": "where",
	"prefer": "prefer",
	"key": "sets",
	"go_to": "go to",
	"face_toward": "face",
	"animation": "play",
	"method": "call",
}
const PLAIN_STATES := ["Node", "Node2D", "Node3D", "WitsState"]
# A comment, a call with a literal name, or any other text, in which `#` starts no comment.
const CALLS := (
	"#.*|(?:\\bfsm\\.|(?<![\\w.]))change_state\\(\\s*[&^]?[\"']([^\"'\\n]+)[\"']\\s*[,)]"
	+ '|"[^"\\n]*"'
)


# `brain` is an outermost machine, or a task that is under no machine. With `reads_scripts`, the
# change_state calls in the states' scripts are edges too. Finding warnings is the slow part.
static func of(brain: Node, reads_scripts: bool, finds_warnings := true) -> Dictionary:
	var base := base_of(brain)
	var graph: Dictionary = brain.get_graph() if base == brain else _graph_of_tree(brain)
	var entries := {}
	for state: Dictionary in graph.states:
		entries[state.entry] = true
	var states := []
	for state: Dictionary in graph.states.slice(1):
		var node := base.get_node_or_null(state.path)
		if node:
			states.append(_state(state.path, node, state.path in entries))
			states[-1].warning = _warning(state, node if finds_warnings else null)
	var edges := []
	for transition: Dictionary in graph.transitions:
		var node := base.get_node_or_null(transition.path)
		edges.append(_edge(transition))
		edges[-1].warning = _warning(transition, node if finds_warnings else null)
	if reads_scripts:
		var paths: Array = states.map(func(state: Dictionary) -> String: return state.path)
		var pattern := RegEx.create_from_string(CALLS)
		for path: String in paths:
			edges += _calls_of(base.get_node(path), path, paths, pattern)
	var root := {
		"id": brain.get_instance_id(),
		"is_machine": base == brain,
		"any_place": _saved(brain, ANY_PLACE, TYPE_VECTOR2),
		"height": _saved(brain, HEIGHT, TYPE_FLOAT),
	}
	return {"root": root, "states": states, "edges": edges}


# A dashed edge, for a call of change_state.
static func call_edge(from: String, to: String, hint: String) -> Dictionary:
	var id := "%s:%s" % [from, to]
	return {
		"id": id, "from": from, "to": to, "kind": "script", "text": "", "hint": hint, "warning": ""
	}


# The outermost machine that `node` is, or is a state or a transition of. Null for any other node.
static func root_of(node: Node) -> CustomStateMachine:
	return brain_of(node) as CustomStateMachine


# As root_of, but for a tree that is under no machine it gives the top task.
static func brain_of(node: Node) -> Node:
	if node is WitsTransition:
		node = node.get_parent()
	while node and is_state(node):
		node = node.get_parent()
	while node and node.get_parent() is WitsTask and _can_be_state(node):
		node = node.get_parent()
	return node if node is CustomStateMachine or node is WitsTask else null


# The node from which the paths of a brain's chart lead.
static func base_of(brain: Node) -> Node:
	return brain if brain is CustomStateMachine else brain.get_parent()


static func is_state(node: Node) -> bool:
	var machine := machine_above(node)
	if machine == null or machine == node.get_parent():
		return machine != null and machine.state_list.has(String(node.name))
	return _can_be_state(node)


static func takes_children(node: Node) -> bool:
	return node is CustomStateMachine or node.get_class() in COMPOSITES


# The parent of `node` if that is a machine, or else the machine of the task that it is under.
static func machine_above(node: Node) -> CustomStateMachine:
	var above := node.get_parent()
	while above is WitsTask:
		above = above.get_parent()
	return above as CustomStateMachine


# What a transition of `source` calls `target`: its path from the nearest machine around both.
static func name_from(source: Node, target: Node) -> String:
	var passed: Array[Node] = []
	var scope := source if source is CustomStateMachine else machine_above(source)
	while scope and not scope.is_ancestor_of(target):
		passed.append(scope)
		scope = machine_above(scope)
	if scope == null:
		return target.name
	var path := String(scope.get_path_to(target))
	if passed.any(func(nearer: Node) -> bool: return nearer.has_node(path)):
		return "/%s" % root_of(target).get_path_to(target)
	return path


# The state to which `source` must change to get to `target`. A tree is entered only at its root.
static func entrance(source: Node, target: Node) -> Node:
	var scope := source if source is CustomStateMachine else machine_above(source)
	var found := target
	var above := target.get_parent()
	while above is WitsTask or (above is CustomStateMachine and machine_above(above)):
		if above is WitsTask:
			found = above
		elif scope and (above == scope or above.is_ancestor_of(scope)):
			break
		above = above.get_parent()
	return found


# Looks a name up as change_state does. Empty when it fits no state, or several.
static func resolve(scope: String, wanted: String, paths: Array) -> String:
	if wanted.is_empty() or wanted.begins_with("/"):
		return wanted.substr(1) if wanted.substr(1) in paths else ""
	while scope and scope.path_join(wanted).simplify_path() not in paths:
		scope = scope.get_base_dir()
	var near := scope.path_join(wanted).simplify_path()
	if near in paths:
		return near
	var far := paths.filter(func(path: String) -> bool: return path.ends_with("/" + wanted))
	return far[0] if far.size() == 1 else ""


static func _can_be_state(node: Node) -> bool:
	return node is WitsTask or node is CustomStateMachine or node.get_class() in PLAIN_STATES


# What get_graph would tell. The transitions lead to states that only a machine elsewhere has.
static func _graph_of_tree(top: Node) -> Dictionary:
	var graph := {"states": [{"entry": ""}], "transitions": []}
	var waiting: Array[Node] = [top]
	while waiting:
		var node: Node = waiting.pop_back()
		var path := String(top.get_parent().get_path_to(node))
		if node is WitsTransition:
			var transition := {"path": path, "from": path.get_base_dir(), "to": "", "problems": []}
			for property: String in ["event", "condition", "delay", "delay_max"]:
				transition[property] = node.get(property)
			graph.transitions.append(transition)
		elif _can_be_state(node):
			graph.states.append({"path": path, "entry": "", "problems": []})
			var holds_tasks := node is WitsTask and takes_children(node)
			for index: int in range(node.get_child_count() - 1, -1, -1):
				if holds_tasks or node.get_child(index) is WitsTransition:
					waiting.append(node.get_child(index))
	return graph


static func _state(path: String, node: Node, is_entry: bool) -> Dictionary:
	var script: Script = node.get_script()
	var machine := node as CustomStateMachine
	return {
		"path": path,
		"id": node.get_instance_id(),
		"class": node.get_class(),
		"kind": _kind(node),
		"is_machine": machine != null,
		"takes_children": takes_children(node),
		"is_entry": is_entry,
		"resumes": machine != null and machine.resume_last_state,
		"script": script.resource_path if script else "",
		"scene": node.scene_file_path if node.owner else "",
		"lines": _task_lines(node) if node is WitsTask else [],
		"place": _saved(node, PLACE, TYPE_VECTOR2),
	}


static func _kind(node: Node) -> String:
	if node is CustomStateMachine:
		return "parallel machine" if node.parallel else "machine"
	if node is WitsSelector:
		return ["selector", "utility", "random"][node.pick]
	if node is WitsTask:
		return node.get_class().trim_prefix("Wits").capitalize().to_lower()
	return "state"


static func _saved(node: Node, key: StringName, type: Variant.Type) -> Variant:
	var value: Variant = node.get_meta(key, false)
	return value if typeof(value) == type else null


static func _warning(described: Dictionary, node: Node) -> String:
	var can_warn := node != null and node.has_method("_get_warnings")
	return "\n".join(node._get_warnings() if can_warn else described.problems)


static func _task_lines(task: WitsTask) -> Array:
	var lines := []
	for property: String in SHOWN:
		var value: Variant = task.get(property)
		var text := _one_line(value) if value is String or value is StringName else ""
		if text and text != "1":
			lines.append([SHOWN[property], text])
	if task is WitsPlanner:
		for goal: String in task.goals:
			lines.append(["goal", _one_line(goal)])
	if task is WitsParallel:
		lines.append(["until", ["all end", "any ends", "the first ends"][task.until]])
	if task is WitsAction and maxf(task.duration, task.duration_max) > 0.0:
		lines.append(["wait", _seconds(task.duration, task.duration_max)])
	if task.effect.strip_edges():
		lines.append(["then", _one_line(task.effect)])
	return lines + _rule_lines(task)


static func _rule_lines(task: WitsTask) -> Array:
	var lines := []
	if task.repeat != 1:
		lines.append(["repeat", "%d times" % task.repeat if task.repeat else "for ever"])
	if task.time_limit > 0.0:
		lines.append(["time limit", _seconds(task.time_limit)])
	if task.cooldown > 0.0:
		lines.append(["cooldown", _seconds(task.cooldown)])
	if task.result != WitsTask.RESULT_AS_IS:
		lines.append(["result", ["", "inverted", "success", "failure"][task.result]])
	if not task.interruptible:
		lines.append(["not", "interruptible"])
	return lines


static func _edge(transition: Dictionary) -> Dictionary:
	var parts := {}
	if transition.event:
		parts.event = transition.event
	if transition.condition.strip_edges():
		parts.condition = "if " + _one_line(transition.condition)
	if maxf(transition.delay, transition.delay_max) > 0.0:
		parts.delay = "after " + _seconds(transition.delay, transition.delay_max)
	if parts.is_empty():
		parts.always = "at once"
	var text := " ".join(parts.values())
	return {
		"id": transition.path,
		"from": transition.from,
		"to": transition.to,
		"kind": parts.keys()[0],
		"text": text,
		"hint": "%s\n%s" % [transition.path, text],
	}


static func _calls_of(state: Node, path: String, paths: Array, pattern: RegEx) -> Array:
	var edges := {}
	var script: Script = state.get_script()
	while script:
		var source := script.source_code
		for found: RegExMatch in pattern.search_all(source):
			# A machine's own script calls itself as well as its `fsm`.
			var is_own := state is CustomStateMachine and not found.get_string().begins_with("fsm")
			var to := resolve(path if is_own else path.get_base_dir(), found.get_string(1), paths)
			if to and to not in edges:
				var line := source.count("\n", 0, found.get_start(1)) + 1
				var hint := "change_state in %s, line %d" % [script.resource_path.get_file(), line]
				edges[to] = call_edge(path, to, hint)
				edges[to].merge({"script": script.resource_path, "line": line})
				edges[to].text = "%s:%d" % [script.resource_path.get_file(), line]
		script = script.get_base_script()
	return edges.values()


static func _one_line(text: String) -> String:
	return text.strip_edges().replace("\r", "").replace("\n", " ")


static func _seconds(least: float, most := 0.0) -> String:
	var text := String.num(least, 2).trim_suffix(".0")
	return "%s–%s" % [text, _seconds(most)] if most > least else text + " s"
