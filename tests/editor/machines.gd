@tool
extends RefCounted
## Builds machines for the tests.


static func state(parent: Node, title: String, node := Node.new()) -> Node:
	node.name = title
	parent.add_child(node)
	return node


static func machine(parent: Node, title: String) -> Node:
	return state(parent, title, CustomStateMachine.new())


static func transition(source: Node, to: String, properties := {}) -> Node:
	var node := state(source, "To" + to.get_file(), WitsTransition.new())
	node.to = to
	for key in properties:
		node.set(key, properties[key])
	return node


## Writes a script under a name of its own, and loads it.
static func script(source: String) -> Script:
	var path := "res://editor/made_%s.gd" % source.md5_text()
	FileAccess.open(path, FileAccess.WRITE).store_string(source)
	return load(path)


## An enemy whose Brain holds Idle, Fight (Circle, Strike) and Die.
static func enemy() -> Node:
	var body := Node2D.new()
	body.name = "Enemy"
	var brain := machine(body, "Brain")
	brain.initial_values = {"health": 100}
	transition(brain, "Die", {"condition": "health <= 0"})
	transition(state(brain, "Idle"), "Fight", {"event": "spotted"})
	var fight := machine(brain, "Fight")
	transition(state(fight, "Circle"), "Strike", {"delay": 0.5})
	state(fight, "Strike")
	state(brain, "Die")
	return body
