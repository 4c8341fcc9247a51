class_name Player
extends Fighter
## Moves, dashes and slashes. Either controls.gd or bot.gd tells it when.

const DUST := preload("../effects/dust.tscn")
const COMBO: Array[StringName] = [&"slash", &"backslash", &"spin"]
const ENEMY_LAYER := 3
const GRAVITY := 25.0

@export var speed := 6.5
## The damage of a slash. The spin that ends a combo of three deals double.
@export var damage := 10.0
@export var dash_speed := 19.0
## The squad that takes its orders.
@export var party: Party

## Where it wants to go, with a length of at most 1.
var heading := Vector3.ZERO
var _combo_step := 0
var _slide := Vector3.ZERO

@onready var _dash: Timer = $Dash
@onready var _dash_cooldown: Timer = $DashCooldown
@onready var _slash: Timer = $Slash
@onready var _combo: Timer = $Combo


func _physics_process(delta: float) -> void:
	var fall := velocity.y - GRAVITY * delta
	if health <= 0.0:
		velocity = Vector3.ZERO
	elif not _dash.is_stopped():
		velocity = forward() * dash_speed
	elif not _slash.is_stopped():
		velocity = heading * speed * 0.3
	else:
		velocity = heading * speed
		face(global_position + heading, 0.35)
	velocity += _slide + Vector3.UP * fall
	_slide = _slide.move_toward(Vector3.ZERO, 45.0 * delta)
	move_and_slide()


func shove(push: Vector3) -> void:
	_slide = push


func dash() -> void:
	if health <= 0.0 or not _dash_cooldown.is_stopped():
		return
	face(global_position + heading)
	_dash.start()
	_dash_cooldown.start()
	_slash.stop()
	_set_untouchable(true)
	model.play(&"dash")
	$Whoosh.sound()
	Effect.spawn(DUST, self)


func slash(toward: Vector3) -> void:
	if health <= 0.0 or not _slash.is_stopped() or not _dash.is_stopped():
		return
	_combo_step = 0 if _combo.is_stopped() else (_combo_step + 1) % COMBO.size()
	var is_spin := COMBO[_combo_step] == &"spin"
	var blade: Blade = $Spin if is_spin else $Blade
	blade.damage = damage * 2.0 if is_spin else damage
	blade.swing()
	$Swooshes.get_child(_combo_step).play(0.26)
	face(toward)
	shove(forward() * 5.0)
	_slash.start(0.6 if is_spin else 0.3)
	_combo.start()
	model.play(COMBO[_combo_step])
	$Whoosh.sound()
	WitsHearingSensor3D.make_noise(self, global_position, 6.0, &"slash")


func _on_dash_timeout() -> void:
	_set_untouchable(health <= 0.0)


func _set_untouchable(untouchable: bool) -> void:
	hit_sensor.enabled = not untouchable
	set_collision_mask_value(ENEMY_LAYER, not untouchable)


func _shake_camera(metres: float) -> void:
	get_tree().call_group(&"camera", &"shake", metres)


func _die() -> void:
	remove_from_group(&"player")
	model.play(&"die")
	super()
