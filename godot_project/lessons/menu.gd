extends Control
## The list of lessons.

const GAME := "res://game/arena.tscn"


func _ready() -> void:
	var first: Button = %Cards.get_child(0)
	first.grab_focus()


func _on_game_pressed() -> void:
	get_tree().change_scene_to_file(GAME)
