extends HBoxContainer
## A slider for one property of a node, with a key for less and a key for more.

@export var target: Node
@export var property := &""
## The caption, with a place for the value.
@export var caption := "%d"
@export var least := 0.0
@export var most := 10.0
@export var step := 1.0
@export var less_key := KEY_1
@export var more_key := KEY_2

@onready var _slider: HSlider = $Slider


func _ready() -> void:
	_slider.max_value = most
	_slider.min_value = least
	_slider.step = step
	_slider.value = target.get(property)
	_slider.value_changed.connect(_on_value_changed)
	$Keys.text = "Keys %s, %s" % [less_key, more_key].map(OS.get_keycode_string)


func _process(_delta: float) -> void:
	_slider.set_value_no_signal(target.get(property))
	$Caption.text = caption % target.get(property)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and key.physical_keycode in [less_key, more_key]:
		_slider.value += step if key.physical_keycode == more_key else -step


func _on_value_changed(value: float) -> void:
	target.set(property, value)
