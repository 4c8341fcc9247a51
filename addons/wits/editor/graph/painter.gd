@tool
extends RefCounted
# Draws a layout: frames first, then the lines, then the cards.

const WitsArrows := preload("arrows.gd")
const WitsBox := preload("box.gd")
const WitsLayout := preload("layout.gd")
const WitsLook := preload("look.gd")
const WitsTreeLayout := preload("tree_layout.gd")

const RADIUS := 6
# Below this zoom small text cannot be read, so a card shows only its name, in large letters.
const OVERVIEW_ZOOM := 0.55
const ROW_ICONS := {
	"event": "Signals", "delay": "Timer", "always": "ArrowRight", "script": "Script"
}

var look: WitsLook
var routes := {}
# Sets of paths and edge ids. `found` is null while nothing is searched for.
var lit := {}
var selected := {}
var found: Variant = null
var marks := {}
# The path or the edge id under the mouse, or null.
var hovered: Variant = null

var _canvas: CanvasItem
var _layout: WitsLayout
var _zoom := 1.0
var _style := StyleBoxFlat.new()


# `zoom` leaves out the editor's scale, and `window` is the part of the graph that shows.
func draw(canvas: CanvasItem, layout: WitsLayout, zoom: float, window: Rect2) -> void:
	_canvas = canvas
	_layout = layout
	_zoom = zoom
	var boxes := layout.boxes.values().filter(
		func(box: WitsBox) -> bool: return window.intersects(box.rect.grow(20.0))
	)
	for box: WitsBox in boxes:
		if box.is_framed():
			_draw_frame(box)
	for box: WitsBox in boxes:
		if not box.state.is_machine:
			_draw_branches(box)
	_draw_arrows()
	for box: WitsBox in boxes:
		draw_card(box)


func draw_card(box: WitsBox) -> void:
	var color := look.color_of(box.state.kind, box.shade)
	var is_running := box.path in lit
	var border := look.card.lerp(color, 0.5)
	if is_running or box.state.warning:
		border = look.running if is_running else look.warning
	var tint := look.card.lerp(color, 0.2 if look.is_dark else 0.16)
	if is_running:
		tint = look.card.lerp(look.running, 0.4 if look.is_dark else 0.3)
	var is_overview := _zoom < OVERVIEW_ZOOM
	_style.shadow_size = 7 if is_running else 4
	_style.shadow_color = Color(look.running, 0.3) if is_running else Color(0.0, 0.0, 0.0, 0.06)
	draw_panel(box.card, tint if is_overview else look.card)
	_style.shadow_size = 0
	if is_overview:
		_draw_large_title(box)
	else:
		draw_panel(box.title_rect(), tint, box.card.size.y > box.title_height())
		_draw_title(box, color)
		_draw_lines(box, color)
		for row: Dictionary in box.rows:
			_draw_row(row)
	draw_outline(box.card, border, 2 if is_running or box.state.warning else 1)
	if box.path in selected:
		draw_outline(box.card.grow(2.0), look.accent, 2)
	_draw_pins(box, color)
	if box.path in marks:
		_draw_mark(box, marks[box.path])
	if found != null and box.path not in found:
		draw_panel(box.card.grow(1.0), Color(look.ground, 0.75))


func draw_panel(rect: Rect2, color: Color, has_square_bottom := false) -> void:
	_style.draw_center = true
	_style.bg_color = color
	_style.set_border_width_all(0)
	_style.set_corner_radius_all(RADIUS)
	if has_square_bottom:
		_style.corner_radius_bottom_left = 0
		_style.corner_radius_bottom_right = 0
	_canvas.draw_style_box(_style, rect)


func draw_outline(rect: Rect2, color: Color, width: int) -> void:
	_style.draw_center = false
	_style.border_color = color
	_style.set_border_width_all(roundi(width / minf(_zoom, 1.0)))
	_style.set_corner_radius_all(RADIUS)
	_canvas.draw_style_box(_style, rect)


func draw_disc(at: Vector2, radius: float, fill: Color, rim: Color) -> void:
	_canvas.draw_circle(at, radius, rim, true, -1.0, true)
	_canvas.draw_circle(at, radius - 1.2, fill, true, -1.0, true)


# Lines keep some width on the screen, however far out the view is.
func line_width(width: float) -> float:
	return width / clampf(_zoom * 1.3, 0.3, 1.0)


func _draw_frame(box: WitsBox) -> void:
	var color := look.running if box.path in lit else look.color_of(box.state.kind, box.shade)
	draw_panel(box.rect, Color(color, 0.05))
	draw_outline(box.rect, look.accent if box.path in selected else Color(color, 0.35), 1)


func _draw_branches(box: WitsBox) -> void:
	var color := look.ground.lerp(look.color_of(box.state.kind), 0.65)
	for is_running: bool in [false, true]:
		for child: WitsBox in box.children:
			if (child.path in lit) == is_running:
				var line := WitsArrows.rounded(WitsTreeLayout.branch(box, child))
				var width := line_width(2.2 if is_running else 1.1)
				_canvas.draw_polyline(line, look.running if is_running else color, width, true)


# The arrows of what is pointed at or selected lie on top, and all others fade.
func _draw_arrows() -> void:
	var focus := selected if hovered == null else {hovered: true}
	var marked := routes.keys().filter(
		func(id: String) -> bool:
			var row: Dictionary = _layout.rows[id]
			return id in focus or id in selected or row.from in focus or row.to in focus
	)
	var strength := 0.3 if marked else 0.5 if lit else 0.75
	for id: String in routes:
		_draw_arrow(id, look.ground.lerp(_target_color(_layout.rows[id]), strength), 1.0)
	for id: String in marked:
		_draw_arrow(id, _target_color(_layout.rows[id]), 1.7)
	for id: String in lit:
		if id in routes:
			_draw_arrow(id, look.running, 1.7)


func _draw_arrow(id: String, color: Color, width: float) -> void:
	var is_call: bool = _layout.rows[id].edge.kind == "script"
	WitsArrows.draw(_canvas, routes[id], color, line_width(width), is_call)


func _target_color(row: Dictionary) -> Color:
	var target: WitsBox = _layout.boxes[row.to] if row.to else null
	return look.color_of(target.state.kind, target.shade) if target else look.faint


func _draw_title(box: WitsBox, color: Color) -> void:
	var corner := (
		box.card.position + Vector2(WitsBox.MARGIN + 2.0, (box.title_height() - WitsBox.ICON) / 2.0)
	)
	_draw_icon(look.class_icon(box.state["class"]), corner, WitsBox.ICON, color)
	var title := look.clip(box.title(), box.card.size.x - box.title_extras(look), true)
	var pen := corner + Vector2(WitsBox.ICON + 5.0, 13.0)
	_canvas.draw_string(
		look.bold, pen, title, HORIZONTAL_ALIGNMENT_LEFT, -1, WitsLook.TITLE_SIZE, look.ink
	)
	_write(pen + Vector2(look.width_of(title, true) + 7.0, 0.0), box.kind_text(), color)
	var icons := box.badges.duplicate()
	if box.can_fold():
		icons.insert(0, "GuiTreeArrowRight" if box.hidden else "GuiTreeArrowDown")
	corner.x = box.card.end.x - WitsBox.MARGIN
	for icon: String in icons:
		corner.x -= WitsBox.ICON + 2.0
		_draw_icon(look.editor_icon(icon), corner + Vector2.ONE, WitsBox.ICON - 2.0)


func _draw_large_title(box: WitsBox) -> void:
	var room := box.card.size - Vector2(20.0, 4.0)
	var widest := WitsLook.TITLE_SIZE * room.x / maxf(look.width_of(box.title(), true), 1.0)
	var size := maxi(int(minf(minf(13.0 / _zoom, room.y), widest)), WitsLook.TITLE_SIZE)
	var pen := box.card.position + Vector2(10.0, box.card.size.y / 2.0 + size * 0.36)
	_canvas.draw_string(
		look.bold, pen, box.title(), HORIZONTAL_ALIGNMENT_CENTER, room.x + 1.0, size, look.ink
	)


func _draw_lines(box: WitsBox, color: Color) -> void:
	var pen := box.card.position + Vector2(WitsBox.MARGIN, box.title_height() + 15.0)
	for line: Array in box.lines:
		if line[2]:
			_write(pen, line[0], color)
		_write(pen + Vector2(look.width_of(line[0] + " "), 0.0), line[1], look.ink)
		pen.y += WitsBox.LINE_HEIGHT


func _draw_row(row: Dictionary) -> void:
	var edge: Dictionary = row.edge
	var rect: Rect2 = row.rect
	if edge.id in lit:
		draw_panel(rect.grow(-1.0), Color(look.running, 0.25))
	elif edge.id in selected or edge.id == hovered:
		draw_panel(rect.grow(-1.0), Color(look.accent, 0.35 if edge.id in selected else 0.15))
	_canvas.draw_rect(Rect2(rect.position, Vector2(rect.size.x, 1.0)), Color(look.ink, 0.07))
	var corner := rect.position + Vector2(WitsBox.MARGIN - 1.0, 4.0)
	if edge.warning or edge.kind in ROW_ICONS:
		var icon: String = "NodeWarning" if edge.warning else ROW_ICONS[edge.kind]
		_draw_icon(look.editor_icon(icon), corner, 12.0)
	else:
		_write(corner + Vector2(2.0, 10.5), "if", look.color_of("state"))
	var pen := rect.position + Vector2(WitsBox.ROW_INDENT, 14.5 - WitsBox.LINE_HEIGHT)
	for line: String in row.lines:
		pen.y += WitsBox.LINE_HEIGHT
		_write(pen, line, look.warning if edge.warning else look.ink)
	pen.x = rect.end.x - WitsBox.MARGIN - look.width_of(row.target)
	_write(pen, row.target, _target_color(row))


# What sits on the card's rim: its turn in a task, or the sign of the entry state.
func _draw_pins(box: WitsBox, color: Color) -> void:
	if box.number and _zoom >= OVERVIEW_ZOOM:
		var at := box.card.position + Vector2(0.0, box.title_height() / 2.0)
		draw_disc(at, 7.5, look.ground, look.ground.lerp(color, 0.6))
		_write_centered(at, str(box.number), look.faint, 10)
	elif box.state.is_entry:
		var at := box.card.position + Vector2.ONE
		draw_disc(at, 8.0, color, look.ground)
		var play := [at + Vector2(-2.2, -3.8), at + Vector2(4.0, 0.0), at + Vector2(-2.2, 3.8)]
		_canvas.draw_colored_polygon(play, look.ground)


func _draw_mark(box: WitsBox, mark: Dictionary) -> void:
	var color := look.tone(mark.get("tone", "plain"))
	var corner := box.card.position + Vector2(4.0, box.note_top + 2.0)
	var area := Rect2(corner, Vector2(box.card.size.x - 8.0, WitsBox.NOTE_HEIGHT - 5.0))
	if _zoom < OVERVIEW_ZOOM:
		area = Rect2(corner.x, box.card.end.y - 11.0, area.size.x, 8.0)
	if "bar" in mark:
		draw_panel(area, Color(look.ink, 0.08))
		var filled := area.size * Vector2(clampf(mark.bar, 0.0, 1.0), 1.0)
		if filled.x >= 1.0:
			var fill := look.running if box.path in lit else look.accent
			draw_panel(Rect2(area.position, filled), Color(fill, 0.5))
	if _zoom >= OVERVIEW_ZOOM:
		var note := look.clip(mark.get("note", ""), area.size.x - 8.0)
		_write(corner + Vector2(5.0, 12.0), note, look.ink if "bar" in mark else color)
	if mark.get("badge"):
		var at := Vector2(box.card.end.x - 2.0, box.card.position.y + 2.0)
		var width := maxf(look.width_of(mark.badge) + 10.0, 18.0)
		draw_panel(Rect2(at - Vector2(width - 9.0, 8.0), Vector2(width, 16.0)), look.accent)
		at.x -= width / 2.0 - 9.0
		_write_centered(at, mark.badge, look.ground, WitsLook.TEXT_SIZE)
	if mark.get("has_breakpoint"):
		var at := box.card.position + Vector2(18.0 if box.state.is_entry else 2.0, 1.0)
		draw_disc(at, 7.0, look.error, look.ground)


func _draw_icon(icon: Texture2D, corner: Vector2, side: float, tint := Color.WHITE) -> void:
	_canvas.draw_texture_rect(icon, Rect2(corner, Vector2(side, side)), false, tint)


func _write(pen: Vector2, text: String, color: Color) -> void:
	_canvas.draw_string(
		look.font, pen, text, HORIZONTAL_ALIGNMENT_LEFT, -1, WitsLook.TEXT_SIZE, color
	)


func _write_centered(at: Vector2, text: String, color: Color, size: int) -> void:
	var pen := at + Vector2(-100.0, size * 0.36)
	_canvas.draw_string(look.bold, pen, text, HORIZONTAL_ALIGNMENT_CENTER, 200.0, size, color)
