extends StaticBody3D
## Pulled by a slash.

signal pulled


func register_hit(attacker: Node, _damage: float, _at: Vector3) -> bool:
	if attacker is Player:
		pulled.emit()
	return attacker is Player
