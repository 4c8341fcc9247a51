extends Node3D
## Asks its tree what to do, once in each turn, and does that itself.

@export var foe: Node3D

var health := 100.0
var potions := 1

@onready var mover: WitsMover3D = $Mover


func _ready() -> void:
	mover.face(foe)


func take_turn() -> void:
	var step := position.direction_to(foe.position) * 1.5
	match $Brain/Choose.decide().name:
		&"Drink":
			potions -= 1
			health += 50.0
		&"Retreat":
			mover.move_to(position - step)
		&"Advance":
			mover.move_to(position + step)
		&"Strike":
			$Model.play(&"strike")
			foe.register_hit(self, 10.0, position)
