extends WitsSmartObject3D
## A bell that brings every guard who hears it.

@export var loudness := 40.0


## For a user who is wounded, or has the player at its heels.
func _score_for(user: Enemy) -> float:
	return 4.0 if user.health < user.max_health or user.distance_to_player() < 6.0 else 0.0


func _use(user: Enemy) -> void:
	WitsHearingSensor3D.make_noise(user, user.global_position, loudness, &"alarm")
	$Animation.play(&"ring")
	$Ring.sound()
