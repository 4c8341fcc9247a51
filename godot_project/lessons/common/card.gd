@tool
extends Button
## One lesson or recipe in the menu.

@export_file("*.tscn") var lesson := ""
@export var title := ""
@export var summary := ""
@export var picture: Texture2D


func _ready() -> void:
	%Title.text = title
	%Summary.text = summary
	%Picture.texture = picture


func _pressed() -> void:
	get_tree().change_scene_to_file(lesson)
