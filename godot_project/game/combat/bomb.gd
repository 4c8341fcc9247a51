class_name Bomb
extends Node3D
## A barrel in the air. It marks where it will land, and explodes there.

const BLAST := preload("../effects/blast.tscn")

@export var flight_time := 1.0

@onready var _keg: Node3D = $Keg
@onready var _blade: Blade = $Blade


func hurl(to: Vector3) -> void:
	var from := global_position - to + Vector3.UP
	global_position = to
	$Telegraph.play(flight_time)
	_fly(0.0, from)
	var flight := create_tween()
	flight.tween_method(_fly.bind(from), 0.0, 1.0, flight_time)
	flight.tween_callback(_explode)
	flight.tween_callback(queue_free).set_delay(Blade.SWING_TIME * 2.0)


func _fly(progress: float, from: Vector3) -> void:
	_keg.position = from * (1.0 - progress) + Vector3.UP * 4.0 * sin(progress * PI)
	_keg.rotation.z = progress * 8.0


func _explode() -> void:
	_keg.hide()
	_blade.swing()
	Effect.spawn(BLAST, self)
	WitsHearingSensor3D.make_noise(self, global_position, 12.0, &"blast")
	get_tree().call_group(&"camera", &"shake", 0.35)
