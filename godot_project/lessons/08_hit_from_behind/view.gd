extends Node
## Draws the direction of the latest hit, and says what the guard knows.

const Pen := preload("../common/pen.gd")
const Watchman := preload("guard.gd")

@export var guard: Watchman


func _process(_delta: float) -> void:
	var sees := guard.eyes.get_nearest_target() != null
	guard.get_node("Alarm").visible = sees
	if guard.calm_down.is_stopped():
		$Arrow.hide()
	if sees:
		%Frame.show_status("The guard sees you")
	elif $Arrow.visible:
		%Frame.show_status("The guard looks where the hit came from")
	else:
		%Frame.show_status("The guard suspects nothing")


func _on_hit_received(_attacker: Node, _damage: float, _at: Vector3, direction: Vector3) -> void:
	guard.get_node("Model").flash()
	$Arrow.basis = Basis.looking_at(direction)
	$Arrow.position = guard.global_position
	$Arrow.show()
