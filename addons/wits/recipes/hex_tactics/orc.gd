extends "unit.gd"
# The Brain never runs. It is a decision tree, which is asked once in each turn.


func take_turn(knight: Node2D) -> void:
	$Brain.set_value("sees_knight", knight.cell in get_view())
	match $Brain/Choose.decide().name:
		&"Attack":
			await advance(knight.cell, knight)
		&"Flee":
			var hidden_moves := get_moves().filter(
				func(to: Vector2i) -> bool: return to not in knight.get_view()
			)
			await advance(hidden_moves.back() if hidden_moves else get_moves().back())
		&"Roam":
			await advance(get_moves().slice(0, 7).pick_random())
