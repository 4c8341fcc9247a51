extends Node2D
# Turns the mouse and the keys into the army's orders, and draws the selection.

const FORMATIONS := {
	KEY_1: WitsSquad.FORMATION_BOX,
	KEY_2: WitsSquad.FORMATION_LINE,
	KEY_3: WitsSquad.FORMATION_WEDGE,
	KEY_4: WitsSquad.FORMATION_COLUMN,
	KEY_5: WitsSquad.FORMATION_RING,
}
const CREAM := Color("f6ecd4")
# A click without a drag selects what is this near.
const REACH := 12.0

@export var army: Node2D

var _box := Rect2()
var _dragging := false


func _process(_delta: float) -> void:
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	event = make_input_local(event)
	if event is InputEventMouseMotion:
		_box.end = event.position
	elif event is InputEventMouseButton:
		_on_click(event)
	elif event is InputEventKey and event.pressed:
		if event.keycode == KEY_H:
			army.hold()
		elif event.physical_keycode in FORMATIONS:
			army.form(FORMATIONS[event.physical_keycode])


func _draw() -> void:
	if _dragging:
		draw_rect(_box.abs(), Color(CREAM, 0.15))
		draw_rect(_box.abs(), CREAM, false, 2.0)
	for unit: Node2D in get_tree().get_nodes_in_group("selected"):
		draw_circle(unit.position, 16.0, CREAM, false, 1.5, true)
		if army.squad and army.squad.get_order() in [&"move", &"attack"]:
			var place: Variant = army.squad.get_place(unit)
			if place is Vector2:
				draw_circle(place, 4.0, CREAM if army.squad.get_order() == &"move" else Color.RED)


func _on_click(click: InputEventMouseButton) -> void:
	if click.button_index == MOUSE_BUTTON_RIGHT and click.pressed:
		army.march(click.position, click.shift_pressed, click.is_command_or_control_pressed())
	elif click.button_index == MOUSE_BUTTON_LEFT and click.pressed:
		_box = Rect2(click.position, Vector2.ZERO)
		_dragging = true
	elif click.button_index == MOUSE_BUTTON_LEFT and _dragging:
		army.select(_box.abs().grow(REACH))
		_dragging = false
