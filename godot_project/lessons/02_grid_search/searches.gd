extends Node2D
## Two searches of one grid, which advance a cell at a time.

signal changed

@export var size := Vector2i(13, 17)
@export var start := Vector2i(3, 13)
@export var goal := Vector2i(10, 5)
@export var first_walls: Array[Rect2i] = []

var grid := WitsGridPathfinder.new()
var bfs: WitsGridSearch
var astar: WitsGridSearch


func _ready() -> void:
	grid.region = Rect2i(Vector2i.ZERO, size)
	grid.diagonal_mode = WitsGridPathfinder.DIAGONAL_MODE_NEVER
	grid.default_estimate_heuristic = WitsGridPathfinder.HEURISTIC_MANHATTAN
	grid.update()
	for wall: Rect2i in first_walls:
		grid.fill_solid_region(wall)
	restart()


func restart() -> void:
	grid.algorithm = WitsGridPathfinder.ALGORITHM_BFS
	bfs = grid.start_search(start, goal)
	grid.algorithm = WitsGridPathfinder.ALGORITHM_ASTAR
	astar = grid.start_search(start, goal)
	changed.emit()


func step() -> void:
	bfs.step()
	astar.step()
	changed.emit()


func paint(cell: Vector2i, solid: bool) -> void:
	if cell != start and cell != goal:
		grid.set_point_solid(cell, solid)
		restart()


func clear() -> void:
	grid.fill_solid_region(grid.region, false)
	restart()
