extends Node2D
# A piece on the board. The knight and the orcs move by the same rules.

@export var grid: WitsNavGrid2D
@export var health := 6.0
@export var move_points := 4.0

var cell: Vector2i:
	get:
		return grid.world_to_cell(global_position)


func get_moves() -> Array:
	var units := get_tree().get_nodes_in_group("units")
	grid.set_occupied_cells(units.map(func(unit: Node) -> Vector2i: return unit.cell), [])
	return grid.get_cells_within_cost(cell, move_points).keys()


func get_view() -> Array[Vector2i]:
	return grid.get_visible_cells(cell, 4.0)


# Walks as far toward the goal as this turn allows, and strikes a foe that is then beside it.
func advance(goal: Vector2i, foe: Node2D = null) -> void:
	var moves := get_moves()
	var steps := grid.get_cell_path(cell, goal, true).filter(moves.has)
	$Mover.move_to(grid.cell_to_world(steps.back()))
	await $Mover.finished
	if foe and global_position.distance_to(foe.global_position) < 60.0:
		foe.health -= 1.0
