extends HBoxContainer
## Buttons that run a lesson's steps by themselves, one at a time, or from the start.

signal stepped
signal rewound

@export var steps_per_second := 2.0

var _due := 0.0

@onready var _run: Button = $Run


func _process(delta: float) -> void:
	_run.text = "Pause  (Space)" if _run.button_pressed else "Run  (Space)"
	if _run.button_pressed:
		_due += delta * steps_per_second
	while _due >= 1.0:
		_due -= 1.0
		stepped.emit()


func _on_step_pressed() -> void:
	_run.button_pressed = false
	stepped.emit()


func _on_rewind_pressed() -> void:
	rewound.emit()
