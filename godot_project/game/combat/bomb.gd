class_name Bomb
extends Node3D
## A barrel in the air. It marks where it will land, and explodes there.

const BLAST := preload("../effects/blast.tscn")

@export var flight_time := 1.0

@onready var _keg: Node3D = $Keg
@onready var _blade: Blade = $Blade
@onready var _telegraph: Sweep = $Telegraph


## The blast spares the [param thrower], and nobody else.
func hurl(to: Vector3, thrower: Node3D = null) -> void:
	var from := global_position - to + Vector3.UP
	global_position = to
	_blade.attacker = thrower
	_launch(from)


func to_save() -> Dictionary:
	return {"keg": _keg.position, "seconds": _telegraph.seconds_left()}


func from_save(save: Dictionary) -> void:
	flight_time = save.seconds
	_launch(save.keg)


func _launch(from: Vector3) -> void:
	_telegraph.play(flight_time)
	_fly(0.0, from)
	var flight := create_tween()
	flight.tween_method(_fly.bind(from), 0.0, 1.0, flight_time)
	flight.tween_callback(_explode)
	flight.tween_callback(queue_free).set_delay(_blade.swing_time * 2.0)


func _fly(progress: float, from: Vector3) -> void:
	var arc := 4.0 * flight_time * sin(progress * PI)
	_keg.position = from * (1.0 - progress) + Vector3.UP * arc
	_keg.rotation.z = progress * 8.0


func _explode() -> void:
	remove_from_group(&"saved")
	_keg.hide()
	_blade.swing()
	Effect.spawn(BLAST, self)
	WitsHearingSensor3D.make_noise(self, global_position, 12.0, &"blast")
	get_tree().call_group(&"camera", &"shake", 0.35)
