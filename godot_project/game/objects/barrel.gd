extends WitsSmartObject3D
## A powder barrel. The trickster hurls it at the player, and a slash sends it flying too.

const BOMB := preload("../combat/bomb.tscn")

@export var throw_range := 14.0


func register_hit(attacker: Node3D, _damage: float, _at: Vector3) -> bool:
	if not enabled or attacker is not Player:
		return false
	_hurl(global_position + attacker.global_position.direction_to(global_position) * 5.0)
	return true


## Best at a player who is in range, but not so near that the blast would catch the thrower.
func _score_for(user: Enemy) -> float:
	var distance := global_position.distance_to(user.player.global_position)
	return 2.0 if distance > 4.0 and distance < throw_range else 0.0


func _use(user: Enemy) -> void:
	if enabled:
		_hurl(global_position.move_toward(user.player.global_position, throw_range))


func _hurl(to: Vector3) -> void:
	var bomb: Bomb = Effect.spawn(BOMB, self)
	bomb.hurl(to)
	_set_stocked(false)
	$Restock.start()


func _set_stocked(stocked: bool) -> void:
	enabled = stocked
	$Keg.visible = stocked
