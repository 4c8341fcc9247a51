extends WitsSmartObject3D
## Something that the sapper's plans need. One slash by the player ruins it for good.

const SHARDS := preload("../effects/shards.tscn")


func register_hit(attacker: Node, _damage: float, _at: Vector3) -> bool:
	if not enabled or attacker is not Player:
		return false
	Effect.spawn(SHARDS, self)
	_ruin()
	return true


func to_save() -> Dictionary:
	return {"is_ruined": not enabled}


func from_save(save: Dictionary) -> void:
	if save.is_ruined:
		_ruin()


func _ruin() -> void:
	enabled = false
	$Stock.hide()
