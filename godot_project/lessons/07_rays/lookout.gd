extends Node3D
## Takes aim whenever nothing stands between its eyes and the hero.

@export var hero: Node3D

@onready var sensor: WitsRaySensor3D = $Sensor
@onready var alarm: Label3D = $Alarm


func _physics_process(_delta: float) -> void:
	alarm.visible = sensor.can_see(hero)
	if alarm.visible:
		look_at(hero.global_position)


## Walls are on layer 1, and bushes on layer 4.
func set_bushes_block(block: bool) -> void:
	sensor.occlusion_mask = 0b1001 if block else 0b0001
