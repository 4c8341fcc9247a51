extends WitsAction
## Keeps to the place on the ring that its target's queue gives it, and succeeds on its turn.
## A WitsTakeTurn does this with no script, when the attack can be a child of the waiting.

var agent: Raider


func physics_process(_delta: float) -> void:
	agent.join_queue()
	if agent.has_turn:
		succeed()
	elif agent.queue:
		agent.mover.move_to(agent.queue.get_ring_position_3d(agent))


func exit_state() -> void:
	agent.mover.stop()
