extends StaticBody3D
## Strikes whom it sees. It cannot see behind it, so only a hit makes it look there.

@export var turn_speed := 7.0

var facing := Vector3.FORWARD

@onready var eyes: WitsSightSensor3D = $Eyes
@onready var hit_sensor: WitsHitSensor3D = $HitSensor
@onready var calm_down: Timer = $CalmDown


func _ready() -> void:
	hit_sensor.hit_received.connect(_on_hit)


func _physics_process(delta: float) -> void:
	var target := eyes.get_nearest_target()
	if target:
		facing = target.global_position - global_position
		calm_down.start()
	rotation.y = rotate_toward(rotation.y, atan2(-facing.x, -facing.z), turn_speed * delta)
	if target and $Reload.is_stopped() and $Blade.overlaps_body(target):
		$Reload.start()
		$Blade.swing()


func _on_hit(_attacker: Node, _damage: float, _at: Vector3, direction: Vector3) -> void:
	facing = direction
	calm_down.start()


func _on_calm_down_timeout() -> void:
	facing = Vector3.FORWARD
