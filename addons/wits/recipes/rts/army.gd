extends Node2D
# Each selection becomes a squad at its first order, so that earlier ones keep marching.

var formation := WitsSquad.FORMATION_BOX
var squad: WitsSquad


func select(box: Rect2) -> void:
	squad = null
	for unit: Node2D in get_tree().get_nodes_in_group("blue"):
		unit.remove_from_group("selected")
		if box.has_point(unit.global_position):
			unit.add_to_group("selected")


func march(to: Vector2, queued: bool, attack: bool) -> void:
	muster().move_to(to, queued, &"attack" if attack else &"move")


func hold() -> void:
	muster().hold()


func form(shape: int) -> void:
	formation = shape
	if squad:
		squad.formation = shape


func muster() -> WitsSquad:
	if squad == null:
		squad = WitsSquad.new()
		squad.formation = formation
		add_child(squad)
		# This takes each unit out of the squad that it was in.
		for unit: Node2D in get_tree().get_nodes_in_group("selected"):
			squad.add(unit)
		for other: Node in get_children():
			if other is WitsSquad and other != squad and other.get_members().is_empty():
				other.queue_free()
	return squad
