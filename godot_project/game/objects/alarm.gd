extends WitsSmartObject3D
## A bell that brings every guard who hears it.

@export var loudness := 40.0


## For a user who is wounded, or has someone at its heels.
func _score_for(user: Npc) -> float:
	var is_pressed := user.global_position.distance_to(user.seen_at) < 6.0
	return 4.0 if is_pressed or user.health < user.max_health else 0.0


func _use(user: Npc) -> void:
	WitsHearingSensor3D.make_noise(user, user.global_position, loudness, &"alarm")
	$Animation.play(&"ring")
	$Ring.sound()
