extends WitsSmartObject3D
## A powder barrel. The trickster hurls it at its target, and a slash sends it flying too.

const BOMB := preload("../combat/bomb.tscn")

@export var throw_range := 14.0
@export var restock_time := 7.0


func register_hit(attacker: Node3D, _damage: float, _at: Vector3) -> bool:
	if not enabled or attacker is not Player:
		return false
	_hurl(global_position + attacker.global_position.direction_to(global_position) * 5.0)
	return true


func to_save() -> Dictionary:
	return {"restock_in": $Restock.time_left}


func from_save(save: Dictionary) -> void:
	if save.restock_in > 0.0:
		_spend(save.restock_in)


## Best at a target who is in range, but not so near that the blast would catch the thrower.
func _score_for(user: Npc) -> float:
	var distance := global_position.distance_to(user.seen_at)
	return 2.0 if distance > 4.0 and distance < throw_range else 0.0


func _use(user: Npc) -> void:
	if enabled:
		_hurl(global_position.move_toward(user.seen_at, throw_range))


func _hurl(to: Vector3) -> void:
	var bomb: Bomb = Effect.spawn(BOMB, self)
	bomb.hurl(to)
	_spend(restock_time)


func _spend(seconds: float) -> void:
	_set_stocked(false)
	$Restock.start(seconds)


func _set_stocked(stocked: bool) -> void:
	enabled = stocked
	$Keg.visible = stocked
