class_name Guard
extends Enemy
## Walks a route and trusts its eyes and ears. Its armour lets no hit interrupt its attack.

## Its children are the stops of the patrol. Without a route, the guard keeps its post.
@export var route: Node3D


## A hit is a clue like any noise, but one to turn to at once.
func _turn_on_attacker(_attacker: Node, _damage: float, _at: Vector3, direction: Vector3) -> void:
	if health > 0.0 and not brain.is_in_state("Attack"):
		face(global_position + direction)
		brain.set_value(&"clue", global_position + direction * 2.0)
		brain.send_event(&"disturbed")
