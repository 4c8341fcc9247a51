## The colours and the lettering that the lessons draw with.

const INK := Color("221d33")
const PANEL := Color("302b48")
const SLATE := Color("433d63")
const STONE := Color("8f8ca6")
const CREAM := Color("f6ecd4")
const GOLD := Color("f5bd3f")
const RED := Color("f2555a")
const BLUE := Color("3583f0")
const WATER := Color("4cb0c8")
const LIME := Color("a5d143")
const PURPLE := Color("8a45d6")
const BOLD: Font = preload("res://game/ui/bold.tres")


## Writes [param text] centred on [param at].
static func write(on: CanvasItem, text: String, at: Vector2, size: int, color: Color) -> void:
	var width := BOLD.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
	var start := at + Vector2(-width / 2.0, size * 0.36)
	on.draw_string(BOLD, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, color)


static func arrow(on: CanvasItem, from: Vector2, to: Vector2, width: float, color: Color) -> void:
	var back := to.direction_to(from) * (6.0 + width * 2.0)
	var side := back.orthogonal() * 0.55
	on.draw_line(from, to + back, color, width, true)
	on.draw_colored_polygon([to, to + back + side, to + back - side], color)
