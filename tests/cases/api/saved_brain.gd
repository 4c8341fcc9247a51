## The machines behind the saves in `released`, and the values that they hold.

## An agent whose child `Brain` is in Idle. The event "seen" starts a fight with a delay in it.
static func build() -> Node:
	var agent := _add(null, "Agent", Node.new())
	_add(agent, "Weapon", Node.new())
	var brain := _add_brain(agent, "Fight")
	var fight := _add(brain, "Fight", CustomStateMachine.new())
	var ready := _add(_add(fight, "Rest", WitsState.new()), "Ready", WitsTransition.new())
	ready.to = "Strike"
	ready.delay = 2.0
	_add(fight, "Strike", WitsState.new())
	return agent


## An agent whose child `Brain` is in Idle. The event "seen" starts three timed steps, only once.
static func build_with_tasks() -> Node:
	var agent := _add(null, "Agent", Node.new())
	var brain := _add_brain(agent, "Combo")
	brain.get_node("Idle/Seen").once = true
	var combo := _add(brain, "Combo", WitsSequence.new())
	for title in ["Jab", "Hook", "Rest"]:
		_add(combo, title, WitsAction.new()).duration = 2.0
	return agent


## A value of every type that a save can hold, by key.
static func values(agent: Node) -> Dictionary:
	var basis := Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9.5))
	var row := Vector4(1, 2, 3, 4.5)
	return {
		"null": null,
		"bool": true,
		"int": -9007199254740993,
		"float": 0.1,
		"infinite": -INF,
		"String": 'é "quoted"\n😀',
		"Vector2": Vector2(0.1, -2),
		"Vector2i": Vector2i(1, -2),
		"Rect2": Rect2(1, 2, 3, 4.5),
		"Rect2i": Rect2i(1, 2, 3, 4),
		"Vector3": Vector3(1, 0.1, -3),
		"Vector3i": Vector3i(1, 2, -3),
		"Transform2D": Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6.5)),
		"Vector4": row,
		"Vector4i": Vector4i(1, 2, 3, -4),
		"Plane": Plane(0, 1, 0, 2.5),
		"Quaternion": Quaternion(0.5, -0.5, 0.5, 0.5),
		"AABB": AABB(Vector3(1, 2, 3), Vector3(4, 5, 6.5)),
		"Basis": basis,
		"Transform3D": Transform3D(basis, Vector3(10, 11, 12)),
		"Projection": Projection(row, row * 2, row * 3, row * 4),
		"Color": Color(0.1, 0.2, 0.3, 0.4),
		"StringName": &"name",
		"NodePath": ^"../Weapon:name",
		"node inside the agent": agent.get_node("Weapon"),
		"node elsewhere": agent.get_tree().root,
		"Dictionary": {"a": [1, {Vector2i(1, 2): 2.0}], 3: null},
		"typed Dictionary": Dictionary({"a": 1}, TYPE_STRING, &"", null, TYPE_INT, &"", null),
		"Array": [1, 1.0, "1", [null]],
		"typed Array": Array([Vector2i(1, 2)], TYPE_VECTOR2I, &"", null),
		"Array of nodes": Array([agent], TYPE_OBJECT, &"Node", null),
		"PackedByteArray": PackedByteArray([0, 255]),
		"PackedInt32Array": PackedInt32Array([1, -2]),
		"PackedInt64Array": PackedInt64Array([1 << 60, -2]),
		"PackedFloat32Array": PackedFloat32Array([0.1, -2]),
		"PackedFloat64Array": PackedFloat64Array([0.1, -2]),
		"PackedStringArray": PackedStringArray(["a b", ""]),
		"PackedVector2Array": PackedVector2Array([Vector2(1, 2.5)]),
		"PackedVector3Array": PackedVector3Array([Vector3(1, 2, 3.5)]),
		"PackedColorArray": PackedColorArray([Color(0.1, 0.2, 0.3)]),
		"PackedVector4Array": PackedVector4Array([row]),
	}


static func _add_brain(agent: Node, when_seen: String) -> Node:
	var brain := _add(agent, "Brain", CustomStateMachine.new())
	brain.tick_mode = CustomStateMachine.TICK_MANUAL
	brain.random_seed = 5
	var seen := _add(_add(brain, "Idle", WitsState.new()), "Seen", WitsTransition.new())
	seen.to = when_seen
	seen.event = "seen"
	return brain


static func _add(parent: Node, title: String, node: Node) -> Node:
	node.name = title
	if parent:
		parent.add_child(node)
	return node
