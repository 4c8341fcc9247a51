extends Node2D
# The rules: the side that has units left wins.


func _process(_delta: float) -> void:
	var blue := get_tree().get_node_count_in_group("blue")
	var red := get_tree().get_node_count_in_group("red")
	%Hud.show_status("Soldiers %d     Raiders %d" % [blue, red])
	if red == 0 or blue == 0:
		%Hud.end_game("The raiders are beaten" if blue > 0 else "Your army is lost")
