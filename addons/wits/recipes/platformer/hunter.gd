extends CharacterBody2D
# Runs, jumps, drops and climbs after the player. The mover does all of that.

@export var player: Node2D

@onready var mover: WitsMover2D = $Mover


func _ready() -> void:
	mover.follow(player)
