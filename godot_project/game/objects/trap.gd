extends WitsSmartObject3D
## A lever, and some way off the plate whose spikes it springs. They spare nobody.

@export var warning_time := 0.6

@onready var _plate: Node3D = $Plate


## Nothing is better while the target stands on the plate, and at other times it is useless.
func _score_for(user: Npc) -> float:
	return 5.0 if _plate.global_position.distance_to(user.seen_at) < 3.0 else 0.0


func _use(_user: Npc) -> void:
	$Plate/Telegraph.play(warning_time)
	create_tween().tween_callback(_spring).set_delay(warning_time)


func _spring() -> void:
	$Plate/Blade.swing()
	$Plate/Clank.sound()
	$Animation.play(&"spring")
