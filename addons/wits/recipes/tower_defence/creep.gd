extends Node2D

signal died

var health := 3.0

@onready var mover: WitsMover2D = $Mover


func hurt() -> void:
	health -= 1.0
	if health <= 0.0 and not is_queued_for_deletion():
		died.emit()
		queue_free()
