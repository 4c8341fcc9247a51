extends Area3D
## Introduces a part of the level when the player walks in.

@export var title := ""
@export_multiline var text := ""


func _ready() -> void:
	body_entered.connect(_on_body_entered, CONNECT_ONE_SHOT)


func _on_body_entered(_player: Node3D) -> void:
	get_tree().call_group(&"hud", &"announce", title, text)
