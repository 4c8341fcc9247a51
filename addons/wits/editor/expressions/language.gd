@tool
extends RefCounted
# What the library knows about expressions, values and events. A "property" is an entry of
# get_property_list() of a Wits node.

const USAGE_PREFIX := "wits_"


# How the property's text is read, or "" if it holds no expression and no list of them.
static func usage_of(property: Dictionary) -> String:
	var hint: String = property.hint_string
	var usage := hint.get_slice(":", hint.get_slice_count(":") - 1)
	return usage if usage.begins_with(USAGE_PREFIX) else ""


static func names_value(property: Dictionary) -> bool:
	return CustomStateMachine._get_role(property) == "value"


static func names_event(property: Dictionary) -> bool:
	return CustomStateMachine._get_role(property) == "event"


# Each word as {from, to, kind, name}. Its kind is value, property, function, state, keyword,
# number, text or symbol. A state is the inside of the quotes in in_state().
static func split(text: String, usage: String) -> Array[Dictionary]:
	return CustomStateMachine._split(text, usage)


# What is wrong with a text of the node, as {from, to, cause, is_error}. Empty if nothing is.
static func find_mistake(node: Node, text: String, usage: String) -> Dictionary:
	return CustomStateMachine._find_mistake(text, usage, brain_of(node))


# The same for the event that a transition waits for.
static func find_unsent(transition: WitsTransition, event: String) -> Dictionary:
	var cause: String = transition.call(&"_find_unsent", event)
	return {"from": 0, "to": event.length(), "cause": cause, "is_error": false} if cause else {}


# The outermost machine that the node is part of or keeps informed, or null.
static func brain_of(node: Node) -> CustomStateMachine:
	if node and node.get_class().begins_with("Wits") and "state_machine" in node:
		node = node.get(&"state_machine")
	var outermost: CustomStateMachine
	while node:
		if node is CustomStateMachine:
			outermost = node
		elif outermost and not node is WitsTask:
			break
		node = node.get_parent()
	return outermost


# The machine's nest with its tasks and transitions, and the sensors and movers wired to it.
static func parts_of(machine: CustomStateMachine) -> Array[Node]:
	var brain := brain_of(machine)
	var scene := brain.owner if brain.owner else brain
	var parts: Array[Node] = []
	for node: Node in [scene] + scene.find_children("*", "", true, false):
		var is_ours := node is CustomStateMachine or node.get_class().begins_with("Wits")
		if is_ours and brain_of(node) == brain:
			parts.append(node)
	return parts
