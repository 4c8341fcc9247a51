extends "res://lib/benchmark.gd"
## What WitsDebugDraw adds to a frame of 1,000 agents that think, see and walk, all in view.
## The renderer's share is not in it.

const AGENTS := 1000


func run():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var place := func(): return Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * 150
	var view := SubViewport.new()
	view.size = Vector2i(1920, 1080)
	add_child(view)
	var camera := Camera3D.new()
	view.add_child(camera)
	camera.look_at_from_position(Vector3(0, 110, 40), Vector3.ZERO)
	for i in 200:
		var holder := CollisionShape3D.new()
		holder.shape = BoxShape3D.new()
		holder.shape.size = Vector3(4, 3, 1)
		_add(view, StaticBody3D.new(), place.call(), [holder])
	for i in 20:
		_add(view, Node3D.new(), place.call(), []).add_to_group("player")
	for i in AGENTS:
		var brain := CustomStateMachine.new()
		brain.add_child(Node.new(), true)
		var mover := WitsMover3D.new()
		mover.speed = 0.5
		_add(view, Node3D.new(), place.call(), [brain, WitsSightSensor3D.new(), mover])
		mover.move_to(place.call())

	var times := {"none": [], "off": [], "on": []}
	for repeat in 9:
		times.none.append(await time_frames(30))
		var overlay := WitsDebugDraw.new()
		overlay.enabled = false
		add_child(overlay)
		times.off.append(await time_frames(30))
		overlay.enabled = true
		times.on.append(await time_frames(30))
		overlay.free()
	report("No debug drawing, against one that is off", times.none.min(), times.off.min(), "ms")
	report("No debug drawing, against one that is on", times.none.min(), times.on.min(), "ms")


func _add(parent: Node, node: Node3D, at: Vector3, children: Array) -> Node3D:
	node.position = at
	for child in children:
		node.add_child(child)
	parent.add_child(node)
	return node
