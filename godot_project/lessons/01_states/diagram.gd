extends Control
## Draws the machine: its states, its latest change and its two values.

const Pen := preload("../common/pen.gd")
const RADIUS := 31.0
const PLACES: Dictionary[String, Vector2] = {
	"Idle": Vector2(50, 112), "Move": Vector2(230, 112), "Fire": Vector2(140, 36)
}

@export var brain: CustomStateMachine

var _change: Array[String] = []


func _ready() -> void:
	brain.state_changed.connect(func(from: String, to: String) -> void: _change = [from, to])


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	for state: String in PLACES:
		var active := brain.is_in_state(state)
		draw_circle(PLACES[state], RADIUS, Pen.GOLD if active else Pen.SLATE, true, -1.0, true)
		Pen.write(self, state, PLACES[state], 17, Pen.INK if active else Pen.CREAM)
		for other: String in PLACES:
			if other != state:
				_draw_change(state, other)
	_draw_value("is_moving", Vector2(320, 52))
	_draw_value("is_firing", Vector2(320, 98))


func _draw_change(from: String, to: String) -> void:
	var along := PLACES[from].direction_to(PLACES[to])
	var gap := along * (RADIUS + 5.0)
	var side := along.orthogonal() * 7.0
	var color := Pen.GOLD if _change == [from, to] else Pen.STONE
	Pen.arrow(self, PLACES[from] + gap + side, PLACES[to] - gap + side, 2.0, color)


func _draw_value(key: String, at: Vector2) -> void:
	var value: bool = brain.get_value(key) == true
	draw_circle(at, 9.0, Pen.LIME if value else Pen.SLATE, true, -1.0, true)
	var text := "%s = %s" % [key, value]
	draw_string(Pen.BOLD, at + Vector2(18, 6), text, HORIZONTAL_ALIGNMENT_LEFT, -1, 18, Pen.CREAM)
