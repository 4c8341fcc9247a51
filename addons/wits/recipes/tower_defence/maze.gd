extends Node2D
# The ground: one flow field leads every creep to the castle, round whatever is built.

var to_castle := WitsFlowField.new()

@onready var grid: WitsNavGrid2D = $NavGrid
@onready var cave: Vector2 = $Cave.global_position
@onready var castle: Vector2 = $Castle.global_position


func _ready() -> void:
	to_castle.set_goal(castle)
	await grid.baked
	show_route()


func can_build(cell: Vector2i) -> bool:
	if grid.get_cell_type(cell) != WitsNavGrid2D.CELL_FLOOR:
		return false
	# The cave must keep a way to the castle, and so must each creep that is out.
	for creep: Node2D in get_tree().get_nodes_in_group("creeps"):
		if grid.would_block([cell], creep.global_position, castle):
			return false
	return not grid.would_block([cell], cave, castle)


func close(cell: Vector2i) -> void:
	grid.set_cell_override(cell, WitsNavGrid2D.CELL_WALL)
	show_route()


func open(cell: Vector2i) -> void:
	grid.clear_cell_override(cell)
	show_route()


func show_route() -> void:
	$Route.points = grid.get_point_path(cave, castle, 11.0)
