class_name Fighter
extends CharacterBody3D
## What the player and the enemies share: health, and how a hit looks and feels.

signal health_changed(health: float, max_health: float)
signal hurt
signal died

const SPARKS := preload("../effects/sparks.tscn")

@export var max_health := 100.0
## Metres a second that each point of damage throws it back at.
@export var knockback := 0.7

var _slide := Vector3.ZERO

@onready var health := max_health
@onready var model: Puppet = $Model
@onready var hit_sensor: WitsHitSensor3D = $HitSensor


func _physics_process(delta: float) -> void:
	if _slide != Vector3.ZERO:
		velocity = _slide
		move_and_slide()
		_slide = _slide.move_toward(Vector3.ZERO, 45.0 * delta)


## Sends the body sliding, for a knockback or a lunge.
func shove(speed: Vector3) -> void:
	_slide = Vector3(speed.x, 0.0, speed.z)


func forward() -> Vector3:
	return -global_basis.z


## Turns toward [param point]: all the way, or by a share of it.
func face(point: Vector3, share := 1.0) -> void:
	var way := point - global_position
	if Vector2(way.x, way.z).length() > 0.01:
		global_rotation.y = lerp_angle(global_rotation.y, atan2(-way.x, -way.z), share)


func heal(amount: float) -> void:
	health = minf(health + amount, max_health)
	health_changed.emit(health, max_health)


func _on_hit_received(_attacker: Node, damage: float, _at: Vector3, direction: Vector3) -> void:
	health = maxf(health - damage, 0.0)
	health_changed.emit(health, max_health)
	shove(-direction * minf(damage, 20.0) * knockback)
	model.flash()
	Effect.spawn(SPARKS, self).get_node(^"Number").text = str(roundi(damage))
	if health > 0.0:
		hurt.emit()
	else:
		_die()


func _die() -> void:
	hit_sensor.enabled = false
	collision_layer = 0
	died.emit()
	model.play(&"die")
