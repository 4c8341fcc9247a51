extends Node
## Strolls to a random spot. The mover's arrived signal starts this state again.

const Imp := preload("enemy.gd")

@onready var enemy: Imp = owner


func enter_state() -> void:
	enemy.mover.speed = 1.5
	enemy.mover.move_to(enemy.horde.pick_spot())
