extends Node2D
# Draws each noise as a ring that grows to as far as it carries.

const SECONDS := 0.5

var _rings: Array[Dictionary] = []


func _process(delta: float) -> void:
	for ring: Dictionary in _rings:
		ring.grown += delta / SECONDS
	_rings = _rings.filter(func(ring: Dictionary) -> bool: return ring.grown < 1.0)
	queue_redraw()


func _draw() -> void:
	for ring: Dictionary in _rings:
		var color := Color("f6ecd4", 1.0 - ring.grown)
		draw_circle(ring.at, ring.loudness * sqrt(ring.grown), color, false, 2.0, true)


func add(at: Vector2, loudness: float) -> void:
	_rings.append({"at": at, "loudness": loudness, "grown": 0.0})
