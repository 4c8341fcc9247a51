extends "unit.gd"
# The Brain never runs. It is a decision tree, which is asked once in each turn.


func take_turn(knight: Node2D) -> void:
	$Brain.set_value("sees_knight", knight.cell in get_view())
	match $Brain/Choose.decide().name:
		&"Attack":
			await advance(knight.cell, knight)
		&"Flee":
			var moves := get_moves()
			var gaps := moves.map(knight.cell.distance_to)
			await advance(moves[gaps.find(gaps.max())])
		&"Roam":
			await advance(get_moves().slice(0, 7).pick_random())
