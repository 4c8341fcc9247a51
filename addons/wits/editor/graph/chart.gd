@tool
extends RefCounted
# Turns a machine into a chart: plain data for chart_view.gd, which a game can send to the editor.
#
# states: {path, has_states, is_parallel, is_entry, resumes, script, task, warning}, in tree
# order. `task` holds the lines that describe a task, the first of which is its kind.
# edges: {id, from, to, kind, text, hint, warning}. A transition's id is its path. An empty `from`
# is the outermost machine, and an empty `to` names no state.

const PLAIN_STATES := ["Node", "Node2D", "Node3D", "WitsState"]
# A comment, a call with a literal name, or any other text, in which `#` starts no comment.
const CALLS := (
	"#.*|(?:\\bfsm\\.|(?<![\\w.]))change_state\\(\\s*[&^]?[\"']([^\"'\\n]+)[\"']\\s*[,)]"
	+ '|"[^"\\n]*"'
)


# With `reads_scripts`, the change_state calls in the states' scripts are edges too.
static func of(machine: CustomStateMachine, reads_scripts: bool) -> Dictionary:
	var graph := machine.get_graph()
	var entries: Array = graph.states.map(func(state: Dictionary) -> String: return state.entry)
	var parents := {}
	for state: Dictionary in graph.states:
		parents[state.parent] = true
	var states := []
	for state: Dictionary in graph.states.slice(1):
		var node := machine.get_node_or_null(state.path)
		if node:
			states.append(_state(state, node, state.path in entries, state.path in parents))
	var edges := []
	for transition: Dictionary in graph.transitions:
		edges.append(_edge(transition, machine.get_node_or_null(transition.path)))
	if reads_scripts:
		var paths: Array = states.map(func(state: Dictionary) -> String: return state.path)
		var pattern := RegEx.create_from_string(CALLS)
		for path: String in paths:
			edges += _calls_of(machine.get_node(path), path, paths, pattern)
	return {"states": states, "edges": edges}


# A dashed edge, for a call of change_state.
static func call_edge(from: String, to: String, hint: String) -> Dictionary:
	var id := "%s:%s" % [from, to]
	return {
		"id": id, "from": from, "to": to, "kind": "script", "text": "", "hint": hint, "warning": ""
	}


# The outermost machine that `node` is, or is a state or a transition of. Null for any other node.
static func root_of(node: Node) -> CustomStateMachine:
	if node is WitsTransition:
		node = node.get_parent()
	while node and is_state(node):
		node = node.get_parent()
	return node as CustomStateMachine


static func is_state(node: Node) -> bool:
	var machine := machine_above(node)
	if machine == null or machine == node.get_parent():
		return machine != null and machine.state_list.has(String(node.name))
	return node is WitsTask or node is CustomStateMachine or node.get_class() in PLAIN_STATES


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
	while not scope.is_ancestor_of(target):
		passed.append(scope)
		scope = machine_above(scope)
	var path := String(scope.get_path_to(target))
	if passed.any(func(nearer: Node) -> bool: return nearer.has_node(path)):
		return "/%s" % root_of(target).get_path_to(target)
	return path


static func _state(state: Dictionary, node: Node, is_entry: bool, has_states: bool) -> Dictionary:
	var script: Script = node.get_script()
	var machine := node as CustomStateMachine
	return {
		"path": state.path,
		"has_states": has_states,
		"is_parallel": state.type == "parallel",
		"is_entry": is_entry,
		"resumes": machine != null and machine.resume_last_state,
		"script": script.resource_path if script else "",
		"task": _task_lines(state.task) if "task" in state else [],
		"warning":
		"\n".join(node._get_warnings() if machine or node is WitsTask else state.problems),
	}


static func _task_lines(task: Dictionary) -> Array:
	var lines := [task["class"].trim_prefix("Wits").capitalize().to_lower()]
	if task.condition.strip_edges():
		lines.append("if " + task.condition.strip_edges())
	if task.score.strip_edges() not in ["", "1"]:
		lines.append("score " + task.score.strip_edges())
	if task.effect.strip_edges():
		lines.append("then " + task.effect.strip_edges())
	return lines


static func _edge(transition: Dictionary, node: WitsTransition) -> Dictionary:
	var parts := {}
	if transition.event:
		parts.event = transition.event
	if transition.condition.strip_edges():
		parts.condition = "if " + transition.condition.strip_edges()
	if transition.delay_max > transition.delay:
		parts.delay = "%s–%s s" % [_number(transition.delay), _number(transition.delay_max)]
	elif transition.delay > 0.0:
		parts.delay = "%s s" % _number(transition.delay)
	if parts.is_empty():
		parts.always = "at once"
	var text := "\n".join(parts.values())
	return {
		"id": transition.path,
		"from": transition.from,
		"to": transition.to,
		"kind": parts.keys()[0],
		"text": text,
		"hint": "%s\n%s" % [transition.path, text],
		"warning": "\n".join(node._get_warnings() if node else transition.problems),
	}


static func _calls_of(state: Node, path: String, paths: Array, pattern: RegEx) -> Array:
	var edges := {}
	var script: Script = state.get_script()
	while script:
		var source := script.source_code
		for found: RegExMatch in pattern.search_all(source):
			# A machine's own script calls itself as well as its `fsm`.
			var is_own := state is CustomStateMachine and not found.get_string().begins_with("fsm")
			var to := _resolve(path if is_own else path.get_base_dir(), found.get_string(1), paths)
			if to and to not in edges:
				var line := source.count("\n", 0, found.get_start(1)) + 1
				var hint := "change_state in %s, line %d" % [script.resource_path.get_file(), line]
				edges[to] = call_edge(path, to, hint)
				edges[to].merge({"script": script.resource_path, "line": line})
		script = script.get_base_script()
	return edges.values()


# Looks a name up as change_state does. Empty when it fits no state, or several.
static func _resolve(scope: String, wanted: String, paths: Array) -> String:
	if wanted.is_empty() or wanted.begins_with("/"):
		return wanted.substr(1) if wanted.substr(1) in paths else ""
	while scope and scope.path_join(wanted).simplify_path() not in paths:
		scope = scope.get_base_dir()
	var near := scope.path_join(wanted).simplify_path()
	if near in paths:
		return near
	var far := paths.filter(func(path: String) -> bool: return path.ends_with("/" + wanted))
	return far[0] if far.size() == 1 else ""


static func _number(value: float) -> String:
	return String.num(value, 2).trim_suffix(".0")
