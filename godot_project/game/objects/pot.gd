extends StaticBody3D
## Holds a heart, and breaks loudly. A method named register_hit is all it takes to be hit.

const SHARDS := preload("../effects/shards.tscn")
const HEART := preload("heart.tscn")

@export var loudness := 10.0


func register_hit(_attacker: Node, _damage: float, _at: Vector3) -> bool:
	if is_queued_for_deletion():
		return false
	WitsHearingSensor3D.make_noise(self, global_position, loudness, &"pot")
	Effect.spawn(SHARDS, self)
	Effect.spawn(HEART, self)
	queue_free()
	return true
