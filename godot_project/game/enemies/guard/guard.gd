class_name Guard
extends Npc
## Walks a route and trusts its eyes, its ears and its squad. No hit interrupts its attack.

## Its children are the stops of the patrol. Without a route, the guard strolls about its post.
@export var route: Node3D
## The guards that it alerts, and is alerted by.
@export var squad: WitsSquad


func _ready() -> void:
	$Brain/Think/Patrol.route = route
	if squad:
		squad.add(self)


## A hit is a clue like any noise, but one to turn to at once.
func _turn_on_attacker(_attacker: Node, _damage: float, _at: Vector3, direction: Vector3) -> void:
	if health > 0.0 and target == null:
		face(global_position + direction)
		brain.set_value(&"clue", global_position + direction * 2.0)


func _die() -> void:
	remove_from_group(&"guards")
	if squad:
		squad.remove(self)
	super()
