@tool
extends RefCounted
# Draws the graph's arrows.

const HEAD := Vector2(9.0, 4.5)
const DASH := 5.0
const CORNER := 9.0
const STEPS_PER_CORNER := 4


# The line through `corners`, with each of them rounded.
static func rounded(corners: PackedVector2Array) -> PackedVector2Array:
	var line := corners.slice(0, 1)
	for index: int in range(1, corners.size() - 1):
		var at := corners[index]
		var back := corners[index - 1] - at
		var ahead := corners[index + 1] - at
		var radius := minf(CORNER, minf(back.length(), ahead.length()) * 0.45)
		if radius < 0.1:
			continue
		var from := at + back.limit_length(radius)
		var to := at + ahead.limit_length(radius)
		for step: int in STEPS_PER_CORNER + 1:
			var along := float(step) / STEPS_PER_CORNER
			line.append(from.lerp(at, along).lerp(at.lerp(to, along), along))
	line.append(corners[-1])
	return line


static func draw(
	canvas: CanvasItem, corners: PackedVector2Array, color: Color, width: float, dashed := false
) -> void:
	var line := rounded(corners)
	if line[-2].is_equal_approx(line[-1]):
		return
	var tip := line[-1]
	var back := tip.direction_to(line[-2])
	var head := HEAD * clampf(width / 1.3, 1.0, 1.6)
	var base := tip + back * head.x
	var wing := back.orthogonal() * head.y
	line[-1] = tip + back * minf(head.x, tip.distance_to(line[-2])) * 0.9
	if dashed:
		_draw_dashes(canvas, line, color, width)
	else:
		canvas.draw_polyline(line, color, width, true)
	canvas.draw_colored_polygon([tip, base + wing, base - wing], color)
	canvas.draw_polyline([tip, base + wing, base - wing, tip], color, 0.5, true)
	canvas.draw_circle(line[0], width + 1.5, color, true, -1.0, true)


static func _draw_dashes(
	canvas: CanvasItem, line: PackedVector2Array, color: Color, width: float
) -> void:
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
		canvas.draw_multiline(ends, color, width, true)
