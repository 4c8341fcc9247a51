@tool
extends Control
# The candidates of a query, seen from above.

const WitsLook := preload("../graph/look.gd")

const LEGEND := "The square is the agent, and the ring its pick. Green is best. Grey was dropped."

var query := {}

var _to_map := Transform2D.IDENTITY


func _init() -> void:
	clip_contents = true
	resized.connect(queue_redraw)


func _draw() -> void:
	var look := WitsLook.new()
	var unit := EditorInterface.get_editor_scale()
	var font_size := get_theme_font_size("main_size", "EditorFonts")
	draw_rect(Rect2(Vector2.ZERO, size), look.ground)
	var pen := Vector2(8.0, 18.0) * unit
	draw_string(
		look.font, pen, get_caption(), HORIZONTAL_ALIGNMENT_LEFT, size.x, font_size, look.ink
	)
	if query.is_empty():
		return
	var room := Rect2(Vector2.ZERO, size).grow(-14.0 * unit).grow_side(SIDE_TOP, -20.0 * unit)
	var extent := Rect2(query.origin, Vector2.ZERO)
	for point: Vector2 in query.passed + query.dropped:
		extent = extent.expand(point)
	var ratios := room.size.max(Vector2.ONE) / extent.size.max(Vector2(0.01, 0.01))
	var ratio := minf(ratios.x, ratios.y)
	_to_map = Transform2D(
		0.0, Vector2.ONE * ratio, 0.0, room.get_center() - extent.get_center() * ratio
	)
	var count: int = query.passed.size() + query.dropped.size()
	var radius := clampf(minf(room.size.x, room.size.y) / sqrt(count + 1.0) / 3.0, 1.0, 6.0 * unit)
	for point: Vector2 in query.dropped:
		draw_circle(_to_map * point, radius * 0.55, Color(look.faint, 0.45))
	for index: int in query.passed.size():
		draw_circle(_to_map * query.passed[index], radius, _color_of(query.scores[index], look))
	var agent: Vector2 = _to_map * query.origin
	if query.passed:
		var pick: Vector2 = _to_map * query.passed[0]
		draw_dashed_line(agent, pick, look.ink, unit, 4.0 * unit)
		draw_arc(pick, radius + 3.0 * unit, 0.0, TAU, 24, look.ink, 1.5 * unit, true)
	draw_rect(Rect2(agent, Vector2.ZERO).grow(5.5 * unit), look.ground)
	draw_rect(Rect2(agent, Vector2.ZERO).grow(4.0 * unit), look.accent)


func _get_tooltip(at: Vector2) -> String:
	if query.is_empty():
		return ""
	var text := LEGEND
	var nearest := 8.0 * EditorInterface.get_editor_scale()
	var points: PackedVector2Array = query.passed + query.dropped
	for index: int in points.size():
		var gap := at.distance_to(_to_map * points[index])
		if gap < nearest:
			nearest = gap
			var verdict := (
				"score %.2f" % query.scores[index] if index < query.scores.size() else "dropped"
			)
			text = "%.1v: %s" % [points[index], verdict]
	return text


func show_query(new_query: Dictionary) -> void:
	if not is_same(new_query, query):
		query = new_query
		queue_redraw()


func get_caption() -> String:
	if query.is_empty():
		return "No query has run yet."
	var count: int = query.passed.size()
	var text := "%s: %d of %d passed" % [query.path.get_file(), count, count + query.dropped.size()]
	return text + (", the pick scores %.2f" % query.scores[0] if count else "")


func _color_of(score: float, look: WitsLook) -> Color:
	var best: float = query.scores[0]
	var worst: float = query.scores[-1]
	var share := clampf(inverse_lerp(worst, best, score), 0.0, 1.0) if best > worst else 1.0
	return Color.from_hsv(share / 3.0, 0.8, 0.95 if look.is_dark else 0.75)
