extends Node2D
# The rules: fetch the crown and bring it to the stairs, without being caught.

var has_crown := false


func _ready() -> void:
	%Hud.show_status("Fetch the crown")


func _on_crown_body_entered(_thief: Node2D) -> void:
	has_crown = true
	$Crown.hide()
	%Hud.show_status("Now back to the green stairs")


func _on_door_body_entered(_thief: Node2D) -> void:
	if has_crown:
		%Hud.end_game("You got away with it")


func _on_guard_caught_thief() -> void:
	%Hud.end_game("Caught")
