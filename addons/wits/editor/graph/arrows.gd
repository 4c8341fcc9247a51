@tool
extends RefCounted
# Draws the graph's arrows.

const WIDTH := 1.2
const HEAD := Vector2(9.0, 4.5)
const DASH := 5.0
const STEPS_PER_BEND := 12


# A route of level stretches, with a smooth bend wherever its height changes.
static func bend(route: PackedVector2Array) -> PackedVector2Array:
	var line := route.slice(0, 1)
	for index: int in range(1, route.size()):
		var from := line[-1]
		var to := route[index]
		if absf(to.y - from.y) > 0.5:
			var reach := Vector2((to.x - from.x) / 2.0, 0.0)
			for step: int in range(1, STEPS_PER_BEND):
				var along := float(step) / STEPS_PER_BEND
				line.append(from.bezier_interpolate(from + reach, to - reach, to, along))
		if not to.is_equal_approx(line[-1]):
			line.append(to)
	return line


static func draw(canvas: CanvasItem, line: PackedVector2Array, color: Color, dashed: bool) -> void:
	if line.size() < 2 or line[-2].is_equal_approx(line[-1]):
		return
	if dashed:
		_draw_dashes(canvas, line, color)
	else:
		canvas.draw_polyline(line, color, WIDTH, true)
	var tip := line[-1]
	var back := tip.direction_to(line[-2])
	var base := tip + back * HEAD.x
	var wing := back.orthogonal() * HEAD.y
	canvas.draw_colored_polygon([tip, base + wing, base - wing], color)
	canvas.draw_polyline([tip, base + wing, base - wing, tip], color, 0.5, true)


static func _draw_dashes(canvas: CanvasItem, line: PackedVector2Array, color: Color) -> void:
	var ends := PackedVector2Array()
	var travelled := 0.0
	for index: int in range(1, line.size()):
		var from := line[index - 1]
		var length := from.distance_to(line[index])
		var way := from.direction_to(line[index])
		var start := -fmod(travelled, 2.0 * DASH)
		while start < length:
			if start + DASH > 0.0:
				ends.append(from + way * maxf(start, 0.0))
				ends.append(from + way * minf(start + DASH, length))
			start += 2.0 * DASH
		travelled += length
	if ends:
		canvas.draw_multiline(ends, color, WIDTH, true)
