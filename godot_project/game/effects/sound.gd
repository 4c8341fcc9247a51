class_name Sound
extends AudioStreamPlayer3D
## A sound that never plays quite the same twice. It is for the player's ears, not the enemies'.

@export var on_spawn := false


func _ready() -> void:
	if on_spawn:
		sound()


func sound() -> void:
	# A run without audio can be far faster than the mixer, and would pile up unfinished sounds.
	if AudioServer.get_driver_name() != "Dummy":
		pitch_scale = 0.92 + 0.02 * (Engine.get_physics_frames() % 9)
		play()
