extends Node2D
## A graph of the markers under Points, and the two orders in which to walk it.

signal changed

## The ids of the points that each edge joins. The first marker, A, has id 0.
@export var edges: Array[Vector2i] = []
@export var start := 0

var graph := WitsGraphPathfinder.new()
var bfs: PackedInt64Array
var dfs: PackedInt64Array
## How many points of each order have been visited.
var shown := 1


func _ready() -> void:
	for point: Marker2D in $Points.get_children():
		graph.add_point(point.get_index(), point.position)
	for edge: Vector2i in edges:
		graph.connect_points(edge.x, edge.y)
	restart()


func restart() -> void:
	bfs = graph.get_bfs_order(start)
	dfs = graph.get_dfs_order(start)
	shown = 1
	changed.emit()


func step() -> void:
	shown = mini(shown + 1, bfs.size())
	changed.emit()


func toggle(edge: Vector2i) -> void:
	if graph.are_points_connected(edge.x, edge.y):
		graph.disconnect_points(edge.x, edge.y)
	else:
		graph.connect_points(edge.x, edge.y)
	restart()
