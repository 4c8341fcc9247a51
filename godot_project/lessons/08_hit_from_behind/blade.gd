extends Area3D
## Hits whatever it touches. It need not know what that is, or who takes the hit.

signal swung

@export var damage := 10.0
## The input action that swings it, if any.
@export var action := &""

@onready var wielder: Node3D = get_parent()


func _unhandled_input(event: InputEvent) -> void:
	if action and event.is_action_pressed(action):
		swing()


func swing() -> void:
	swung.emit()
	var at := global_position
	for body: Node3D in get_overlapping_bodies():
		WitsHitSensor3D.deliver_hit(body, wielder, damage, at)
