extends Area3D
## Introduces a part of the level when the player walks in.

@export var title := ""
@export_multiline var text := ""


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(body: Node3D) -> void:
	if body is Player:
		get_tree().call_group(&"hud", &"announce", title, text)
		queue_free()
