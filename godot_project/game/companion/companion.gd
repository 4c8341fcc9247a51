extends Npc
## The player's ally. Its brain does whatever scores best, and otherwise its squad walks it.

const GLITTER := preload("../effects/glitter.tscn")

@export var heal_amount := 25.0

@onready var _layer := collision_layer


func heal_friend() -> void:
	_mend(brain.get_value(&"friend"))


func heal_self() -> void:
	_mend(self)


func get_up() -> void:
	add_to_group(&"heroes")
	collision_layer = _layer
	hit_sensor.enabled = true
	mover.keep_apart = true
	model.play(&"rise")
	_mend(self)


func _mend(patient: Fighter) -> void:
	patient.heal(heal_amount)
	Effect.spawn(GLITTER, patient)
