extends Node3D
## Wakes when something comes near, whichever side it comes from.

@onready var sensor: WitsRangeSensor3D = $Sensor
@onready var alarm: Label3D = $Alarm


func _ready() -> void:
	sensor.target_entered.connect(_on_target_entered)
	sensor.target_exited.connect(_on_target_exited)


func _physics_process(_delta: float) -> void:
	var target := sensor.get_nearest_target()
	if target:
		look_at(target.global_position)


func _on_target_entered(_target: Node3D) -> void:
	alarm.show()


func _on_target_exited(_target: Node3D) -> void:
	alarm.hide()
