class_name Fighter
extends CharacterBody3D
## What everyone who fights shares: health, and how a hit looks and feels.

signal health_changed(health: float, max_health: float)
signal hurt
signal died

const SPARKS := preload("../effects/sparks.tscn")

@export var max_health := 100.0
## Metres a second that each point of damage throws it back at.
@export var knockback := 0.7

@onready var health := max_health
@onready var model: Puppet = $Model
@onready var hit_sensor: WitsHitSensor3D = $HitSensor


## Sends the body sliding, for a knockback or a lunge. Each kind of fighter has its own way.
func shove(_speed: Vector3) -> void:
	pass


func forward() -> Vector3:
	return -global_basis.z


## Turns toward [param point]: all the way, or by a share of it.
func face(point: Vector3, share := 1.0) -> void:
	var way := point - global_position
	if Vector2(way.x, way.z).length() > 0.01:
		global_rotation.y = lerp_angle(global_rotation.y, atan2(-way.x, -way.z), share)


func heal(amount: float) -> void:
	_set_health(health + amount)


func to_save() -> Dictionary:
	return {"health": health}


func from_save(save: Dictionary) -> void:
	_set_health(save.health)
	if health <= 0.0:
		_die()


func _set_health(value: float) -> void:
	health = clampf(value, 0.0, max_health)
	health_changed.emit(health, max_health)


func _on_hit_received(_attacker: Node, damage: float, _at: Vector3, direction: Vector3) -> void:
	_set_health(health - damage)
	shove(-direction.slide(Vector3.UP) * minf(damage, 20.0) * knockback)
	model.flash()
	Effect.spawn(SPARKS, self).get_node(^"Number").text = str(roundi(damage))
	if health > 0.0:
		hurt.emit()
	else:
		_die()


func _die() -> void:
	# Sensors look for these groups, so everyone loses interest.
	for group: StringName in [&"heroes", &"enemies"]:
		remove_from_group(group)
	hit_sensor.enabled = false
	collision_layer = 0
	died.emit()
