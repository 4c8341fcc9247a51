extends CharacterBody3D
# Walks to what you click. Stairs, jumps and drops are the mover's work.

@onready var mover: WitsMover3D = $Mover


func walk_to(point: Vector3, queued: bool) -> void:
	mover.stop_distance = 0.25
	if queued:
		mover.queue_move_to(point)
	else:
		mover.move_to(point)


func open(chest: Node3D) -> void:
	mover.stop_distance = 1.5
	mover.move_to(chest.global_position)
	# This is false when there is no way, or when another click has replaced the order.
	if await mover.finished:
		chest.open()
