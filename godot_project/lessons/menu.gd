extends Control
## The list of lessons, and of the addon's recipes.

const GAME := "res://game/arena.tscn"


func _ready() -> void:
	# A recipe goes back to this scene on Esc.
	get_tree().set_meta(&"wits_recipes_menu", scene_file_path)
	var first: Button = %Cards.get_child(0)
	first.grab_focus()


func _on_game_pressed() -> void:
	get_tree().change_scene_to_file(GAME)
