extends Node3D
## Has needs, and ways to meet them. The scores in its Brain read the needs.

@export var fire: Node3D
@export var tent: Node3D
@export var crates: Node3D

var hunger := 30.0
var energy := 70.0


func _physics_process(delta: float) -> void:
	hunger = minf(hunger + 4.0 * delta, 100.0)
	energy = maxf(energy - 2.5 * delta, 0.0)


func eat() -> void:
	await $Brain.wait("Live/Eat", 1.0)
	hunger = 0.0


func sleep() -> void:
	await $Brain.wait("Live/Sleep", 2.0)
	energy = 100.0


func work() -> void:
	$Model.play(&"strike")
	await $Brain.wait("Live/Work", 0.8)
