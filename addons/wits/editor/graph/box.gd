@tool
extends RefCounted
# One state or task of a chart, measured and placed. Its card has a title, lines that describe it,
# and a row for each transition that leaves it. Its children lie beside and below the card.

const WitsLook := preload("look.gd")

const GRID := 10.0
const TITLE_HEIGHT := 30.0
const TASK_TITLE_HEIGHT := 24.0
const LINE_HEIGHT := 16.0
const ROW_HEIGHT := 20.0
const NOTE_HEIGHT := 20.0
const MARGIN := 9.0
const ICON := 16.0
const ROW_INDENT := 25.0
# States share one width, so that a new transition does not push the box beside it.
const STATE_WIDTH := 190.0
const LEAST_WIDTH := 110.0
const MOST_WIDTH := 250.0
const MOST_LINES := 8
# A task's only line goes beside its name, if it is this short.
const MOST_INLINE_WIDTH := 90.0

# Empty for "Any state".
var path := ""
var state := {}
var children := []
# Each is {edge, lines, target, rect}.
var rows: Array[Dictionary] = []
# Each is a keyword and a text that fits.
var lines := []
var badges := PackedStringArray()
# Its turn among the children of a task, from 1. It is 0 in a machine, where boxes can be moved.
var number := 0
# Which color it has, of those that states and machines take in turn.
var shade := 0
# How many boxes it hides while it is folded.
var hidden := 0
# From the corner of its parent's rect.
var offset := Vector2.ZERO
var card := Rect2()
# The card with all the children.
var rect := Rect2()
# Where the line for live notes starts, from the card's top.
var note_top := 0.0

var _inline := ""


func title() -> String:
	return path.get_file() if path else "Any state"


func is_framed() -> bool:
	return not children.is_empty() and (state.is_machine or number == 0)


func can_fold() -> bool:
	return hidden > 0 or not children.is_empty()


func title_height() -> float:
	return TASK_TITLE_HEIGHT if number and rows.is_empty() else TITLE_HEIGHT


func title_rect() -> Rect2:
	return Rect2(card.position, Vector2(card.size.x, title_height()))


func fold_rect() -> Rect2:
	return Rect2(card.end.x - 32.0, card.position.y, 24.0, title_height())


# The small word after the title. A name such as "Sequence2" says it already.
func kind_text() -> String:
	if hidden:
		return "+%d" % hidden
	if _inline:
		return _inline
	var is_plain: bool = state.kind in ["state", "action", "any"]
	return "" if is_plain or title().containsn(state.kind.replace(" ", "")) else state.kind


# The room in the title that is not for its name.
func title_extras(look: WitsLook) -> float:
	var extras := 2.0 * MARGIN + ICON + 6.0 + (badges.size() + int(can_fold())) * (ICON + 3.0)
	return extras + (look.width_of(kind_text()) + 8.0 if kind_text() else 0.0)


func measure(look: WitsLook, is_live: bool) -> void:
	_find_badges()
	_inline = ""
	if number and state.kind == "action" and state.lines.size() == 1:
		var text: String = "%s %s" % state.lines[0]
		_inline = text if look.width_of(text) <= MOST_INLINE_WIDTH else ""
	var described: Array = [] if _inline else state.lines
	var width := title_extras(look) + look.width_of(title(), true)
	if not state.warning:
		# A warning comes and goes with each edit, and must move nothing.
		width += ICON + 3.0
	for line: Array in described:
		width = maxf(width, look.width_of("%s %s" % line) + 2.0 * MARGIN + 2.0)
	var is_wide := number == 0 or is_live or not rows.is_empty()
	width = _round_up(clampf(width, STATE_WIDTH if is_wide else LEAST_WIDTH, MOST_WIDTH))
	lines.clear()
	for line: Array in described:
		var room := width - 2.0 * MARGIN - look.width_of(line[0] + " ")
		var parts := look.wrap_text(line[1], room, 2)
		for index: int in parts.size():
			lines.append([line[0], parts[index], index == 0])
	if lines.size() > MOST_LINES:
		lines.resize(MOST_LINES)
		lines[-1] = ["…", "", true]
	note_top = title_height() + (lines.size() * LINE_HEIGHT + 6.0 if lines else 0.0)
	var height := note_top + (NOTE_HEIGHT if is_live and path else 0.0)
	if number == 0 or rows:
		height = _round_up(height)
	for row: Dictionary in rows:
		_measure_row(row, look, width)
		height += row.rect.size.y
	card.size = Vector2(width, height)


# Puts it, and all that is inside it, at this corner.
func move_to(corner: Vector2) -> void:
	rect.position = corner
	card.position = corner
	var bottom := card.end.y
	for index: int in range(rows.size() - 1, -1, -1):
		bottom -= rows[index].rect.size.y
		rows[index].rect = Rect2(corner.x, bottom, card.size.x, rows[index].rect.size.y)
	for child: RefCounted in children:
		child.move_to(corner + child.offset)


func _find_badges() -> void:
	var shown := {
		"NodeWarning": state.warning,
		"Script": state.script,
		"InstanceOptions": state.scene,
		"History": state.resumes,
	}
	badges = shown.keys().filter(func(icon: String) -> bool: return true if shown[icon] else false)


func _measure_row(row: Dictionary, look: WitsLook, width: float) -> void:
	var edge: Dictionary = row.edge
	var room := width - ROW_INDENT - MARGIN
	var text: String = edge.text.trim_prefix("if ") if edge.kind == "condition" else edge.text
	var wrapped := look.wrap_text(text if text else "change_state", room, 3)
	var target: String = "→ " + (edge.to.get_file() if edge.to else "?")
	var left := room - look.width_of(wrapped[-1]) - 8.0
	if left < minf(look.width_of(target), 64.0):
		wrapped.append("")
		left = room
	row.lines = wrapped
	row.target = look.clip(target, left)
	var height := _round_up(ROW_HEIGHT + (wrapped.size() - 1) * (LINE_HEIGHT - 1.0))
	row.rect = Rect2(0.0, 0.0, width, height)


static func _round_up(length: float) -> float:
	return ceilf(length / GRID) * GRID
