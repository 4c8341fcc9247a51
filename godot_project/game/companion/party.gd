class_name Party
extends WitsSquad
## A squad of one: the companion follows the player, or goes where it is sent and stays there.

@export var player: Node3D
@export var companion: Npc

@onready var _flag: Node3D = $Flag


func _ready() -> void:
	add(companion)
	call_back()


func send_to(point: Vector3) -> void:
	move_to(point)
	_flag.global_position = point
	_flag.show()


func call_back() -> void:
	follow(player)
	_flag.hide()


func is_sent_away() -> bool:
	return _flag.visible


## A squad is not part of its members' saves, so the order is given again after a load.
func to_save() -> Dictionary:
	return {"is_sent_away": is_sent_away(), "point": _flag.global_position}


func from_save(save: Dictionary) -> void:
	if save.is_sent_away:
		send_to(save.point)
	else:
		call_back()
